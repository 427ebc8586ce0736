enable_testing()
scanloom_add_assets(assets)

add_executable(game main.cpp)
target_link_libraries(game PRIVATE scanloom::scanloom)
add_dependencies(game assets)
add_test(NAME game COMMAND game ${assets_DIR})
