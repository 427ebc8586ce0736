find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(scanloom_cli ${sources})
add_executable(scanloom::cli ALIAS scanloom_cli)
scanloom_compile_options(scanloom_cli)
set_target_properties(scanloom_cli PROPERTIES OUTPUT_NAME scanloom EXPORT_NAME cli
                                              RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_link_libraries(scanloom_cli PRIVATE scanloom::scanloom fmt::fmt CLI11::CLI11 Threads::Threads)

# Links that make each tool a command of its own. On Windows making one takes a privilege.
if(WIN32)
  return()
endif()
set(links ${SCANLOOM_JOB_NAMES} build check init schema)
list(TRANSFORM links PREPEND scanloom-)
list(APPEND links pcx2spr)
foreach(link IN LISTS links)
  add_custom_command(TARGET scanloom_cli POST_BUILD VERBATIM
                     COMMAND ln -sf scanloom $<TARGET_FILE_DIR:scanloom_cli>/${link})
endforeach()
list(TRANSFORM links PREPEND $<TARGET_FILE_DIR:scanloom_cli>/)
set(SCANLOOM_LINKS ${links} PARENT_SCOPE)
