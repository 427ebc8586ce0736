include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/scanloom)

install(TARGETS scanloom scanloom_cli EXPORT scanloom-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ${SCANLOOM_LINKS} TYPE BIN)
install(DIRECTORY schemas DESTINATION ${CMAKE_INSTALL_DATADIR}/scanloom)
install(FILES LICENSE README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

# The public headers. What they declare is kept in every later release, so add to this list with care.
foreach(header assets compare gtest render base/bytes base/error base/version model/color model/geometry model/image
               model/palette model/projection model/sprite)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES lib/scanloom/${header}.hpp DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/scanloom/${folder})
endforeach()

install(EXPORT scanloom-targets NAMESPACE scanloom:: DESTINATION ${package_dir})
write_basic_package_version_file(scanloom-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/scanloom-config.cmake cmake/dependencies.cmake cmake/add_assets.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/scanloom-config-version.cmake DESTINATION ${package_dir})

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The Scanloom authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The commands need only the shared libraries. find_package(scanloom) needs these as well.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "libfmt-dev, libpugixml-dev, libgif-dev, libisal-dev, libdeflate-dev, zlib1g-dev, libzstd-dev, libxxhash-dev")
include(CPack)
