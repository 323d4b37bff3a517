find_package(GTest REQUIRED)
include(GoogleTest)

# faultgrid_test(<layer> [<library>...]) builds tests/<layer>/ into the program <layer>_tests.
function(faultgrid_test layer)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${layer}/*.cc)
  add_executable(${layer}_tests ${files})
  target_compile_options(${layer}_tests PRIVATE -O0)
  target_link_libraries(${layer}_tests PRIVATE
    faultgrid_${layer} GTest::gmock GTest::gtest_main ${ARGN})
  gtest_discover_tests(${layer}_tests TEST_PREFIX ${layer}. DISCOVERY_MODE PRE_TEST)
endfunction()

faultgrid_test(engine PkgConfig::Highway)
faultgrid_test(formats)
pkg_check_modules(Httplib REQUIRED IMPORTED_TARGET cpp-httplib)
faultgrid_test(sources PkgConfig::Httplib)
faultgrid_test(storage)
faultgrid_test(worker)
faultgrid_test(coordinator)

find_program(PYTEST NAMES pytest-3 pytest REQUIRED)
file(GLOB scenarios CONFIGURE_DEPENDS end_to_end/test_*.py)
foreach(file IN LISTS scenarios)
  cmake_path(GET file STEM name)
  add_test(NAME end_to_end.${name} COMMAND ${PYTEST} -q -rs -p no:cacheprovider ${file}
           "$<$<BOOL:${FAULTGRID_SANITIZE}>:-m;not unsanitized>" COMMAND_EXPAND_LISTS)
  set_tests_properties(end_to_end.${name} PROPERTIES
    ENVIRONMENT FAULTGRID_BINARY=$<TARGET_FILE:faultgrid>)
endforeach()
