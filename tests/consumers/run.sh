#!/usr/bin/env bash
# Proves, outside the checkout, a way for a CMake project to take Scanloom: run.sh ROUTE [CMAKE_ARGUMENT...]
#   installed  the packages and find_package. It needs a finished build/.
#   fetched    FetchContent, of the last commit or else of the changed files. Scanloom's own tests then run in that build.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

fail() {
  echo "consumer test failed: $1" >&2
  exit 1
}

# Runs a command, and shows its output only if it fails.
quietly() {
  "$@" > "$work/log" 2>&1 || { cat "$work/log" && fail "$*"; }
}

# try_game ROUTE CMAKE_ARGUMENT...
try_game() {
  local game="$work/$1 game" frames=$root/samples/art/hero
  mkdir -p "$game/art"
  cp "$root/tests/consumers/game/"* "$root/tests/consumers/$1/CMakeLists.txt" "$game"
  cp "$frames/walk1.pcx" "$game/art/hero.pcx"
  cd "$game"
  quietly cmake -B build -G Ninja "${@:2}"
  quietly cmake --build build --parallel "$(nproc)"
  [[ -z $(find build -name 'unit_tests*') ]] || fail "Scanloom's own tests were built"
  quietly cmake --build build --target assets-update
  SCANLOOM_UPDATE=1 quietly ctest --test-dir build -R frames
  quietly ctest --test-dir build --output-on-failure --no-tests=error

  cp build/assets/sprites/hero.spr "$work/before.spr"
  cp "$frames/walk2.pcx" art/hero.pcx
  cp "$frames/walk3.pcx" art/added.pcx
  quietly cmake --build build
  ! cmp -s build/assets/sprites/hero.spr "$work/before.spr" || fail "changed art was not rebuilt"
  [[ -f build/assets/sprites/added.spr ]] || fail "added art was not built"
  ! ctest --test-dir build -R assets-golden > /dev/null 2>&1 || fail "the golden check missed a change"
  ! ctest --test-dir build -R frames > /dev/null 2>&1 || fail "the matcher missed a change"
  [[ -f golden-failures/frames/hero.diff.png ]] || fail "the matcher left no difference picture"
  echo "$1: ok"
}

installed() {
  quietly cpack --config "$root/build/CPackConfig.cmake" -B "$work/packages"
  [[ $(dpkg-deb --field "$work"/packages/*.deb Depends) == *libisal* ]] || fail "the .deb lacks its dependencies"
  [[ $(tar -tf "$work"/packages/*.tar.gz) == *share/scanloom/schemas/project.schema.json* ]] || fail "the tarball lacks the schemas"

  quietly cmake --install "$root/build" --prefix "$work/prefix"
  quietly "$work/prefix/bin/pcx2spr" --version
  # The installed headers need no header that is not installed.
  (cd "$work/prefix/include" && find . -name '*.hpp' -printf '#include <%P>\n' | c++ -std=c++20 -fsyntax-only -I. -xc++ -)
  try_game installed -DCMAKE_PREFIX_PATH="$work/prefix" "$@"
}

fetched() {
  local from=(-DSCANLOOM_URL="file://$root" -DSCANLOOM_COMMIT="$(git -C "$root" rev-parse HEAD)")
  [[ -z $(git -C "$root" status --porcelain) ]] || from+=(-DFETCHCONTENT_SOURCE_DIR_SCANLOOM="$root")
  try_game fetched "${from[@]}" "$@"
  quietly cmake -B build -DSCANLOOM_TESTS=ON
  quietly cmake --build build --parallel "$(nproc)"
  # These repeat the paths of other tests, for the manual, the sample, Tiled's pictures, a browser or a terminal.
  ctest --test-dir build/_deps/scanloom-build --output-on-failure --no-tests=error --parallel "$(nproc)" \
    --exclude-regex 'test_docs|sample|beside_tiled|diff_report|platforms'
}

case ${1:-} in
  installed) installed "${@:2}" ;;
  fetched) fetched "${@:2}" ;;
  *) fail "name a route: installed or fetched" ;;
esac
