# What the library links. The installed package reads this file too.
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(pugixml REQUIRED)
find_package(GIF REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PkgConfig QUIET)

# These have no CMake package that every system shares. The arguments after the header are other names of the library.
function(scanloom_find_codec name header)
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(scanloom_${name}_hint QUIET lib${name})
  endif()
  find_path(SCANLOOM_${name}_INCLUDE_DIR ${header} HINTS ${scanloom_${name}_hint_INCLUDE_DIRS}
            PATH_SUFFIXES isa-l isal REQUIRED)
  find_library(SCANLOOM_${name}_LIBRARY NAMES ${name} ${ARGN} HINTS ${scanloom_${name}_hint_LIBRARY_DIRS} REQUIRED)
  target_include_directories(scanloom::codecs INTERFACE ${SCANLOOM_${name}_INCLUDE_DIR})
  target_link_libraries(scanloom::codecs INTERFACE ${SCANLOOM_${name}_LIBRARY})
endfunction()

if(NOT TARGET scanloom::codecs)
  add_library(scanloom::codecs INTERFACE IMPORTED)
  scanloom_find_codec(isal igzip_lib.h isa-l isa-l_static)
  scanloom_find_codec(deflate libdeflate.h deflatestatic)
  scanloom_find_codec(zstd zstd.h zstd_static)
  scanloom_find_codec(xxhash xxhash.h)
endif()
