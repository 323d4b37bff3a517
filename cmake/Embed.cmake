# faultgrid_embed(<target> <function> <file>) compiles a file into the target, as
#
#   absl::string_view faultgrid::<function>();
#
# The file may be the output of another build step.
function(faultgrid_embed target function file)
  cmake_path(ABSOLUTE_PATH file)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded/${function}.cc)
  add_custom_command(OUTPUT ${source}
    COMMAND ${CMAKE_COMMAND} -DINPUT=${file} -DOUTPUT=${source} -DFUNCTION=${function}
            -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${file} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    VERBATIM)
  target_sources(${target} PRIVATE ${source})
endfunction()

# The build step above runs this same file as a script.
if(CMAKE_SCRIPT_MODE_FILE)
  file(READ ${INPUT} hex HEX)
  file(SIZE ${INPUT} size)
  string(REGEX REPLACE ".." "\\\\x\\0" escaped "${hex}")
  file(WRITE ${OUTPUT} "#include \"absl/strings/string_view.h\"
namespace faultgrid {
absl::string_view ${FUNCTION}() { return {\"${escaped}\", ${size}}; }
}
")
endif()
