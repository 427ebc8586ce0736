#!/usr/bin/env bash
# Shows that g++ and clang, at -O0 and -O3, draw the same pixels in the views that use floating point.
set -euo pipefail
cd "$(dirname "$0")/../.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# One translation unit for each build, so that the standard headers are read once.
printf '#include "%s"\n' \
  lib/scanloom/base/{error,json,limits,trigonometry}.cpp \
  lib/scanloom/model/{scene/clip,heightmap/heightmap,image,json_values,palette,pixels,rgb_kernels,rows}.cpp \
  lib/scanloom/render/{draw/blend_kernels,blocks/*,raycast/raycast_{frame,geometry,strip}}.cpp \
  tests/portability/draw_views.cpp > "$work/all.cpp"

draw_with() {
  for compiler in g++ clang++; do
    "$compiler" -std=c++20 "$1" -ffp-contract=off -fno-math-errno -I. -Ilib -ffunction-sections -Wl,--gc-sections \
      "$work/all.cpp" -lfmt -o "$work/$compiler$1"
    "$work/$compiler$1" > "$work/$compiler$1.pixels"
  done
}

draw_with -O0 &
unoptimised=$!
draw_with -O3
wait "$unoptimised"

test -s "$work/g++-O0.pixels"
for other in g++-O3 clang++-O0 clang++-O3; do cmp "$work/g++-O0.pixels" "$work/$other.pixels"; done
echo "g++ and clang++ at -O0 and -O3 agree on all $(wc -c < "$work/g++-O0.pixels") bytes"
