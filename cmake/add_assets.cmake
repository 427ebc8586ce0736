# scanloom_add_assets(<name> [PROJECT <file>] [OUT <folder>] [NO_TEST])
#
# Adds the target <name>, part of the default build, which builds PROJECT (default: scanloom.json) into OUT
# (default: <name> in the current build folder), and sets <name>_DIR to that folder. Unless NO_TEST is given it
# also adds the test <name>-golden, which runs the golden check, and the target <name>-update, which accepts it.
function(scanloom_add_assets name)
  cmake_parse_arguments(PARSE_ARGV 1 arg NO_TEST "PROJECT;OUT" "")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "scanloom_add_assets: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT arg_PROJECT)
    set(arg_PROJECT scanloom.json)
  endif()
  if(NOT arg_OUT)
    set(arg_OUT ${name})
  endif()
  get_filename_component(project "${arg_PROJECT}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_SOURCE_DIR}")
  get_filename_component(out "${arg_OUT}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  set(${name}_DIR "${out}" PARENT_SCOPE)

  # It runs in every build: Scanloom knows by content what is out of date, which CMake's timestamps cannot.
  add_custom_target(${name} ALL COMMAND scanloom::cli build "${project}" --out "${out}" VERBATIM)
  if(NOT arg_NO_TEST)
    add_test(NAME ${name}-golden COMMAND scanloom::cli check "${project}" --out "${out}"
                                         --report "${CMAKE_CURRENT_BINARY_DIR}/${name}-report.html")
    add_custom_target(${name}-update COMMAND scanloom::cli check "${project}" --out "${out}" --update VERBATIM)
  endif()
endfunction()
