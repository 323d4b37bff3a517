cmake_minimum_required(VERSION 3.22)
project(faultgrid LANGUAGES C CXX)

option(FAULTGRID_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(FAULTGRID_WERROR "Treat compiler warnings as errors" OFF)
include(CTest)

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)
include(cmake/Layers.cmake)

add_subdirectory(proto)

# A layer may include only the layers that it names under USES.
faultgrid_layer(base
  PUBLIC absl::status absl::statusor absl::strings absl::str_format absl::time
  PRIVATE OpenSSL::Crypto)
faultgrid_layer(system USES base
  PUBLIC absl::function_ref)
faultgrid_layer(engine USES base
  PUBLIC absl::status absl::statusor absl::span absl::strings absl::str_format
         absl::flat_hash_map absl::flat_hash_set
  PRIVATE Eigen3::Eigen PkgConfig::Highway Boost::boost XGBoost::XGBoost
          PkgConfig::Utf8proc ${STEMMER_LIBRARY})
faultgrid_layer(formats USES base engine
  PRIVATE Boost::boost ${CSV_LIBRARY} FastFloat::fast_float nlohmann_json::nlohmann_json
          pugixml::pugixml simdjson::simdjson SQLite::SQLite3)
faultgrid_layer(sources USES base system engine formats
  PRIVATE absl::cleanup CURL::libcurl LibArchive::LibArchive nlohmann_json::nlohmann_json)
faultgrid_embed(faultgrid_sources DefectTablesManifest sources/defect_tables.tsv)
faultgrid_embed(faultgrid_sources DefectTablePairs sources/defect_table_pairs.tsv)
faultgrid_embed(faultgrid_sources DefectTablesCredits sources/defect_tables_credits.txt)
faultgrid_embed(faultgrid_sources PytestPlugin sources/runners/faultgrid_pytest.py)
# It is loaded into users' test programs, which have no sanitizer of ours.
add_library(crash_shim MODULE sources/runners/crash_shim.c)
target_compile_options(crash_shim PRIVATE -fno-sanitize=all)
target_link_options(crash_shim PRIVATE -fno-sanitize=all -s)
faultgrid_embed(faultgrid_sources CrashShim ${PROJECT_BINARY_DIR}/libcrash_shim.so)
faultgrid_layer(inference USES base system engine
  PUBLIC faultgrid_proto absl::synchronization
  PRIVATE OnnxRuntime)
faultgrid_layer(catalog USES base engine formats
  PUBLIC faultgrid_proto)
faultgrid_layer(examples USES base)
faultgrid_embed(faultgrid_examples ExampleBugs examples/catalog/bugs.csv)
faultgrid_embed(faultgrid_examples ExampleTests examples/catalog/tests.csv)
faultgrid_embed(faultgrid_examples ExampleLinks examples/catalog/links.csv)
faultgrid_embed(faultgrid_examples ShopBuildFile examples/shop/CMakeLists.txt)
faultgrid_embed(faultgrid_examples ShopProgram examples/shop/shop.c)
faultgrid_embed(faultgrid_examples ShopTests examples/shop/shop_test.c)
faultgrid_layer(protocol USES base system engine formats
  PUBLIC faultgrid_proto_services
  PRIVATE nlohmann_json::nlohmann_json)
faultgrid_embed(faultgrid_protocol BuiltInMetaBaseFile protocol/builtin.metabase)
faultgrid_layer(storage USES base system
  PUBLIC faultgrid_proto
  PRIVATE PkgConfig::RocksDB)
faultgrid_layer(worker USES base system engine inference catalog protocol
  PUBLIC absl::synchronization)
faultgrid_layer(coordinator USES base system engine formats inference catalog protocol storage
  PUBLIC absl::btree absl::synchronization
  PRIVATE OpenSSL::Crypto)
faultgrid_layer(client USES base system engine examples formats sources inference catalog protocol
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
faultgrid_layer(program USES base system formats protocol client coordinator worker)

add_executable(faultgrid program/main.cc)
target_link_libraries(faultgrid PRIVATE faultgrid_program)

if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
