# The target `archive`: the program with its manual, schemas, sample game and licences, as one download.
# SCANLOOM_ARCHIVE names the platform. SCANLOOM_LICENCES is a folder that holds LIBRARY/copyright for each library.
set(name scanloom-${PROJECT_VERSION}-${SCANLOOM_ARCHIVE})
set(stage ${PROJECT_BINARY_DIR}/archive/${name})

file(GLOB licences ${SCANLOOM_LICENCES}/*/copyright)
if(NOT licences)
  message(FATAL_ERROR "SCANLOOM_LICENCES holds no LIBRARY/copyright: ${SCANLOOM_LICENCES}")
endif()
foreach(licence IN LISTS licences)
  string(REGEX REPLACE "^.*/(.*)/copyright$" "\\1" library ${licence})
  install(FILES ${licence} DESTINATION licences RENAME ${library}.txt COMPONENT archive EXCLUDE_FROM_ALL)
endforeach()
install(TARGETS scanloom_cli RUNTIME DESTINATION bin COMPONENT archive EXCLUDE_FROM_ALL)
install(FILES LICENSE README.md DESTINATION . COMPONENT archive EXCLUDE_FROM_ALL)
install(DIRECTORY docs samples schemas DESTINATION . COMPONENT archive EXCLUDE_FROM_ALL
        REGEX "samples/(build|out|tools|bazel-.*)$" EXCLUDE)

if(WIN32)
  set(packing cf ../${name}.zip --format=zip)
else()
  install(FILES ${SCANLOOM_LINKS} DESTINATION bin COMPONENT archive EXCLUDE_FROM_ALL)
  set(packing czf ../${name}.tar.gz)
endif()
add_custom_target(archive VERBATIM
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${stage}
  COMMAND ${CMAKE_COMMAND} --install . --config $<CONFIG> --component archive --prefix ${stage}
  COMMAND ${CMAKE_COMMAND} -E chdir archive ${CMAKE_COMMAND} -E tar ${packing} ${name})
add_dependencies(archive scanloom_cli)
