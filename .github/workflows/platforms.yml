name: Platforms

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  debian:
    name: ${{ matrix.job }}
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        job: [ci, linux-x64, linux-arm64, windows, portable]
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      - if: matrix.job == 'ci'
        run: .ci/run
      - if: matrix.job != 'ci'
        run: scripts/platforms ${{ matrix.job }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.job }}
          path: build-*/scanloom-*-${{ matrix.job }}.*
          if-no-files-found: ignore

  vcpkg:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: windows-msvc, system: windows-2022, triplet: x64-windows-static }
          - { name: macos-arm64, system: macos-15, triplet: arm64-osx }
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: microsoft/vcpkg
          path: build-vcpkg
      - name: Install what builds ISA-L
        if: runner.os == 'macOS'
        run: brew install autoconf autoconf-archive automake libtool
      - name: Build
        run: |
          cmake -B build --toolchain "$PWD/build-vcpkg/scripts/buildsystems/vcpkg.cmake" \
            -DVCPKG_TARGET_TRIPLET=${{ matrix.triplet }} -DVCPKG_MANIFEST_FEATURES=tests \
            -DCMAKE_MSVC_RUNTIME_LIBRARY=MultiThreaded -DSCANLOOM_ARCHIVE=${{ matrix.name }} \
            -DSCANLOOM_LICENCES=build/vcpkg_installed/${{ matrix.triplet }}/share
          cmake --build build --config Release --parallel 3
      - name: Test
        run: ctest --test-dir build --build-config Release --output-on-failure --tests-regex '^(unit|sample)$'
      - name: Package
        run: cmake --build build --config Release --target archive
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: build/scanloom-*-${{ matrix.name }}.*
          if-no-files-found: error
