cmake_minimum_required(VERSION 3.22)
project(faultgrid VERSION 0.1.0 LANGUAGES C CXX)

option(FAULTGRID_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(FAULTGRID_WERROR "Treat compiler warnings as errors" OFF)
include(CTest)

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)
include(cmake/Layers.cmake)

# A layer may include only the layers that it names under USES.
faultgrid_layer(base
  PUBLIC absl::status absl::statusor absl::strings absl::time
  PRIVATE OpenSSL::Crypto)
faultgrid_layer(engine
  PUBLIC absl::status absl::statusor absl::span absl::strings absl::str_format
         absl::flat_hash_map absl::flat_hash_set
  PRIVATE Eigen3::Eigen PkgConfig::Highway Boost::boost XGBoost::XGBoost)
faultgrid_layer(formats USES engine
  PRIVATE Boost::boost ${CSV_LIBRARY} FastFloat::fast_float nlohmann_json::nlohmann_json)
faultgrid_layer(sources USES base engine formats
  PRIVATE absl::cleanup CURL::libcurl)
faultgrid_embed(faultgrid_sources DefectTablesManifest sources/defect_tables.tsv)
faultgrid_embed(faultgrid_sources DefectTablesCredits sources/defect_tables_credits.txt)

if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
