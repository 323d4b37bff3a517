# Every library comes from the system; deploy/install-dependencies.sh names the packages.

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

find_package(absl REQUIRED)
find_package(Boost REQUIRED)
find_package(CLI11 REQUIRED)
find_package(CURL 7.85 REQUIRED)
find_package(Eigen3 3.4 REQUIRED)
find_package(FastFloat REQUIRED)
find_package(LibArchive REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(pugixml REQUIRED)
find_package(simdjson REQUIRED)
find_package(SQLite3 REQUIRED)

pkg_check_modules(gRPC REQUIRED IMPORTED_TARGET grpc++)
pkg_check_modules(Protobuf REQUIRED IMPORTED_TARGET protobuf)
pkg_check_modules(RocksDB REQUIRED IMPORTED_TARGET rocksdb)
find_program(PROTOC protoc REQUIRED)
find_program(GRPC_CPP_PLUGIN grpc_cpp_plugin REQUIRED)

# Vector code is compiled for AVX-512, AVX2 and the baseline, or for NEON, and chosen at run time.
# The bits below HWY_AVX3 are the refinements of AVX-512, whichever this Highway knows.
pkg_check_modules(Highway REQUIRED IMPORTED_TARGET libhwy)

find_library(CSV_LIBRARY csv REQUIRED)
target_compile_definitions(PkgConfig::Highway INTERFACE
  "HWY_DISABLED_TARGETS=((HWY_AVX3-1)|HWY_SSE4|HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")

find_path(XGBOOST_INCLUDE_DIR xgboost/c_api.h REQUIRED)
find_library(XGBOOST_LIBRARY xgboost REQUIRED)
add_library(XGBoost::XGBoost UNKNOWN IMPORTED)
set_target_properties(XGBoost::XGBoost PROPERTIES
  IMPORTED_LOCATION ${XGBOOST_LIBRARY}
  INTERFACE_INCLUDE_DIRECTORIES ${XGBOOST_INCLUDE_DIR})

pkg_check_modules(Utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
find_library(STEMMER_LIBRARY stemmer REQUIRED)

# ONNX Runtime is optional, and is loaded at run time. deploy/install-onnxruntime.sh may have put it
# in a conda prefix, which is a hint for these two searches only: its other libraries must not
# displace the system's.
set(onnxruntime_prefix ${PROJECT_SOURCE_DIR}/.cache/onnxruntime)
find_path(ONNXRUNTIME_INCLUDE_DIR onnxruntime_cxx_api.h HINTS ${onnxruntime_prefix}/include
  PATH_SUFFIXES onnxruntime onnxruntime/core/session)
find_library(ONNXRUNTIME_LIBRARY onnxruntime HINTS ${onnxruntime_prefix}/lib)
add_library(OnnxRuntime INTERFACE IMPORTED)
if(ONNXRUNTIME_INCLUDE_DIR AND ONNXRUNTIME_LIBRARY)
  target_include_directories(OnnxRuntime INTERFACE ${ONNXRUNTIME_INCLUDE_DIR})
  target_compile_definitions(OnnxRuntime INTERFACE
    FAULTGRID_ONNXRUNTIME_PATH="${ONNXRUNTIME_LIBRARY}")
  target_link_libraries(OnnxRuntime INTERFACE ${CMAKE_DL_LIBS})
endif()
