# Gives scanloom::scanloom (the library), scanloom::cli (the program) and scanloom_add_assets().
include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/scanloom-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/add_assets.cmake)
