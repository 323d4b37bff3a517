# faultgrid_proto holds the generated messages, and faultgrid_proto_services the gRPC stubs.

file(GLOB protos CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} faultgrid/v1/*.proto)
list(TRANSFORM protos REPLACE "\\.proto$" ".pb.cc" OUTPUT_VARIABLE messages)
list(TRANSFORM protos REPLACE "\\.proto$" ".pb.h" OUTPUT_VARIABLE headers)
set(services faultgrid/v1/services.grpc.pb.cc faultgrid/v1/services.grpc.pb.h
             faultgrid/v1/catalog.grpc.pb.cc faultgrid/v1/catalog.grpc.pb.h)

set(protoc ${PROTOC} --proto_path=${CMAKE_CURRENT_SOURCE_DIR})
add_custom_command(
  OUTPUT ${messages} ${headers} ${services}
  COMMAND ${protoc} --cpp_out=. ${protos}
  COMMAND ${protoc} --grpc_out=. --plugin=protoc-gen-grpc=${GRPC_CPP_PLUGIN}
          faultgrid/v1/services.proto faultgrid/v1/catalog.proto
  DEPENDS ${protos}
  COMMENT "Generating the protocol")

add_library(faultgrid_proto STATIC ${messages} ${headers})
target_include_directories(faultgrid_proto SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(faultgrid_proto PUBLIC PkgConfig::Protobuf)
target_compile_options(faultgrid_proto PRIVATE -w -O1)

add_library(faultgrid_proto_services STATIC ${services})
target_link_libraries(faultgrid_proto_services PUBLIC faultgrid_proto PkgConfig::gRPC)
target_compile_options(faultgrid_proto_services PRIVATE -w -O1)
