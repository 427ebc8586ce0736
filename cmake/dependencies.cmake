# What the library links. The installed package reads this file too.
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(pugixml REQUIRED)
find_package(GIF REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(scanloom_codecs REQUIRED IMPORTED_TARGET libisal libdeflate zlib libzstd libxxhash)
