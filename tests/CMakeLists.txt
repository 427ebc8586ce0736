set(SCANLOOM_GTEST_SOURCE "" CACHE PATH "GoogleTest's source, where the system's build of it will not link")
if(SCANLOOM_GTEST_SOURCE)
  set(INSTALL_GTEST OFF)
  add_subdirectory(${SCANLOOM_GTEST_SOURCE} googletest EXCLUDE_FROM_ALL)
  foreach(library gtest gmock)
    target_compile_options(${library} PRIVATE -O0)
  endforeach()
else()
  find_package(GTest REQUIRED)
endif()
# The system's Python comes first, as that is where scripts/setup puts the modules.
find_program(SCANLOOM_PYTHON python3 HINTS /usr/bin)

# Each fuzz/NAME.cpp defines fuzz_NAME. The unit tests replay their stored inputs, and the fuzzer makes new ones.
file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/*.cpp)
foreach(source IN LISTS fuzz_sources)
  cmake_path(GET source STEM name)
  string(APPEND fuzz_declarations "void fuzz_${name}(ByteView bytes);\n")
  string(APPEND fuzz_entries "{\"${name}\", fuzz_${name}}, ")
endforeach()
configure_file(fuzz/driver/targets.cpp.in fuzz_targets.cpp @ONLY)
add_library(fuzz_targets STATIC ${fuzz_sources} ${CMAKE_CURRENT_SOURCE_DIR}/unit/memory_files.cpp
                                ${CMAKE_CURRENT_BINARY_DIR}/fuzz_targets.cpp)
scanloom_compile_options(fuzz_targets)
target_include_directories(fuzz_targets PUBLIC .)
target_link_libraries(fuzz_targets PUBLIC scanloom::scanloom fmt::fmt)

if(SCANLOOM_FUZZ)
  add_executable(fuzzer ${CMAKE_CURRENT_SOURCE_DIR}/fuzz/driver/fuzzer.cpp)
  scanloom_compile_options(fuzzer)
  target_link_libraries(fuzzer PRIVATE fuzz_targets -fsanitize=fuzzer)
endif()

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*_test.cpp)
add_executable(unit_tests ${unit_sources})
scanloom_compile_options(unit_tests)
# Optimising the tests' own code costs more time than it saves.
target_compile_options(unit_tests PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O0>)
target_compile_definitions(unit_tests PRIVATE SCANLOOM_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(unit_tests PRIVATE fuzz_targets GTest::gmock GTest::gtest_main)
add_test(NAME unit COMMAND unit_tests --gtest_brief=1)

# The sample's own check, which needs no Python.
add_test(NAME sample_copy COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_SOURCE_DIR}/samples sample)
add_test(NAME sample COMMAND scanloom_cli check sample --strict)
add_test(NAME sample_removal COMMAND ${CMAKE_COMMAND} -E rm -rf sample)
set_tests_properties(sample_copy PROPERTIES FIXTURES_SETUP sample)
set_tests_properties(sample_removal PROPERTIES FIXTURES_CLEANUP sample)
set_tests_properties(sample PROPERTIES FIXTURES_REQUIRED sample)

set(program $<TARGET_FILE:scanloom_cli>)
if(CMAKE_CROSSCOMPILING_EMULATOR)
  file(GENERATE OUTPUT emulated/scanloom CONTENT "#!/bin/sh\nexec ${CMAKE_CROSSCOMPILING_EMULATOR} '${program}' \"$@\"\n"
       FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  set(program ${CMAKE_CURRENT_BINARY_DIR}/emulated/scanloom)
endif()
set(environment SCANLOOM=${program} SCANLOOM_SANITIZE=${SCANLOOM_SANITIZE} SCANLOOM_EMULATOR=${CMAKE_CROSSCOMPILING_EMULATOR})

file(GLOB command_tests CONFIGURE_DEPENDS commands/test_*.py)
if(SCANLOOM_TARGET STREQUAL linux-x64)
  list(APPEND command_tests ${CMAKE_CURRENT_SOURCE_DIR}/portability/test_bazel.py)
endif()
foreach(script IN LISTS command_tests)
  cmake_path(GET script STEM name)
  add_test(NAME ${name} COMMAND ${SCANLOOM_PYTHON} -B -m pytest -q -p no:cacheprovider ${script})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}")
endforeach()
# The longest start first, so that none is left running alone.
set_tests_properties(test_tiles test_build_model test_samples PROPERTIES COST 100)
