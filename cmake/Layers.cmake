# A layer is a top-level folder, built as the static library faultgrid_<folder>.

# Fails the configuration if `file` includes a header of a layer that is not in `allowed`.
function(faultgrid_check_includes file allowed)
  file(STRINGS ${file} includes REGEX "^#include \"[a-z]+/")
  foreach(include IN LISTS includes)
    string(REGEX REPLACE "^#include \"([a-z]+)/.*" "\\1" layer "${include}")
    if(IS_DIRECTORY ${PROJECT_SOURCE_DIR}/${layer} AND NOT layer IN_LIST allowed)
      message(FATAL_ERROR "${file} may not depend on ${layer}/: ${include}")
    endif()
  endforeach()
endfunction()

# faultgrid_layer(<folder> [USES <layer>...] [PUBLIC <library>...] [PRIVATE <library>...])
function(faultgrid_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "USES;PUBLIC;PRIVATE")
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${name}/*.cc ${name}/*.h)
  foreach(file IN LISTS files)
    faultgrid_check_includes(${file} "${name};${ARG_USES}")
  endforeach()

  list(FILTER files EXCLUDE REGEX "/main\\.cc$")
  list(TRANSFORM ARG_USES PREPEND faultgrid_)
  add_library(faultgrid_${name} STATIC ${files})
  target_include_directories(faultgrid_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(faultgrid_${name} PUBLIC ${ARG_USES} ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
  if(name STREQUAL engine)
    target_compile_options(faultgrid_engine PRIVATE $<$<CONFIG:Release>:-O3>)
  elseif(FAULTGRID_SANITIZE)
    # Optimising instrumented code takes longer than these layers ever run.
    target_compile_options(faultgrid_${name} PRIVATE -O0)
  endif()
endfunction()
