set(SCANLOOM_TARGET windows)
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
# MinGW cannot choose AVX2 when the program starts. This level has the kernels' byte shuffles, and Windows 11 needs it too.
set(CMAKE_CXX_FLAGS_INIT -march=x86-64-v2)
include(${CMAKE_CURRENT_LIST_DIR}/static.cmake)
