#!/usr/bin/env bash
# Holds every source to MinGW's compiler, and the Windows sources to clang-tidy. It links nothing, and so needs no
# Windows builds of the libraries: their headers are the same everywhere. scripts/platforms makes the whole build.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

mkdir "$work/include"
ln -s /usr/include/{CLI,fmt,nlohmann,stb/*.h,isa-l/*.h,{gif_lib,libdeflate,xxhash,zstd,zstd_errors}.h,pugi*.hpp} "$work/include"
flags=(-std=c++20 -I. -Ilib -isystem "$work/include" '-DSCANLOOM_VERSION="0"' -Wall -Wextra -Wpedantic -Wshadow -Werror)
unit() { sed 's/.*/#include "&"/' > "$work/$1.cpp"; }
find lib tools -name '*.cpp' ! -name '*_posix.cpp' ! -name '*_windows.cpp' ! -name stb_jpeg.cpp | sort | unit shared
find lib -name '*_windows.cpp' | sort | unit windows

compiler=x86_64-w64-mingw32-g++-posix
"$compiler" "${flags[@]}" -fsyntax-only "$work/shared.cpp" lib/scanloom/formats/image/jpeg/stb_jpeg.cpp
"$compiler" "${flags[@]}" -c "$work/windows.cpp" -o "$work/windows.o"
standard=$(dirname "$("$compiler" -print-libgcc-file-name)")/include/c++
clang-tidy --quiet --config-file=.clang-tidy --header-filter='lib/scanloom/os/' "$work/windows.cpp" -- "${flags[@]}" \
  --target=x86_64-w64-mingw32 -isystem "$standard" -isystem "$standard/x86_64-w64-mingw32" 2> /dev/null
echo "Every source compiles for Windows"
