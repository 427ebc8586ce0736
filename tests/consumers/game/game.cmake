enable_testing()
scanloom_add_assets(assets)

add_library(engine SHARED engine.cpp)
target_link_libraries(engine PRIVATE scanloom::scanloom)

add_executable(game main.cpp)
target_link_libraries(game PRIVATE engine scanloom::scanloom)
add_dependencies(game assets)
add_test(NAME game COMMAND game ${assets_DIR})

find_package(GTest REQUIRED)
find_path(STB_INCLUDE_DIR stb_rect_pack.h PATH_SUFFIXES stb REQUIRED)
add_executable(game_tests tests.cpp)
target_include_directories(game_tests PRIVATE ${STB_INCLUDE_DIR})
target_link_libraries(game_tests PRIVATE scanloom::scanloom GTest::gmock GTest::gtest_main)
add_test(NAME frames COMMAND game_tests WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
