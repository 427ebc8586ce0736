find_package(GTest REQUIRED)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit_tests ${unit_sources})
scanloom_compile_options(unit_tests)
# Optimising the tests' own code costs more time than it saves.
target_compile_options(unit_tests PRIVATE -O0)
target_include_directories(unit_tests PRIVATE .)
target_link_libraries(unit_tests PRIVATE scanloom::scanloom fmt::fmt GTest::gtest_main)
add_test(NAME unit COMMAND unit_tests --gtest_brief=1)
