find_package(GTest REQUIRED)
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
add_library(fuzz_targets STATIC ${fuzz_sources} ${CMAKE_CURRENT_BINARY_DIR}/fuzz_targets.cpp)
scanloom_compile_options(fuzz_targets)
target_include_directories(fuzz_targets PUBLIC .)
target_link_libraries(fuzz_targets PUBLIC scanloom::scanloom fmt::fmt)

if(SCANLOOM_FUZZ)
  add_executable(fuzzer ${CMAKE_CURRENT_SOURCE_DIR}/fuzz/driver/fuzzer.cpp)
  scanloom_compile_options(fuzzer)
  target_link_libraries(fuzzer PRIVATE fuzz_targets -fsanitize=fuzzer)
endif()

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit_tests ${unit_sources})
scanloom_compile_options(unit_tests)
# Optimising the tests' own code costs more time than it saves.
target_compile_options(unit_tests PRIVATE -O0)
target_compile_definitions(unit_tests PRIVATE SCANLOOM_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(unit_tests PRIVATE fuzz_targets GTest::gmock GTest::gtest_main)
add_test(NAME unit COMMAND unit_tests --gtest_brief=1)

file(GLOB command_tests CONFIGURE_DEPENDS commands/test_*.py)
foreach(script IN LISTS command_tests)
  cmake_path(GET script STEM name)
  add_test(NAME ${name} COMMAND ${SCANLOOM_PYTHON} -B -m pytest -q -p no:cacheprovider ${script})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "SCANLOOM=$<TARGET_FILE:scanloom_cli>;SCANLOOM_SANITIZE=${SCANLOOM_SANITIZE}")
endforeach()
# The longest start first, so that none is left running alone.
set_tests_properties(test_tiles test_build_model test_samples PROPERTIES COST 100)
