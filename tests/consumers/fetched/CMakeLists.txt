cmake_minimum_required(VERSION 3.22)
project(game CXX)

include(FetchContent)
FetchContent_Declare(scanloom GIT_REPOSITORY ${SCANLOOM_URL} GIT_TAG ${SCANLOOM_COMMIT})
FetchContent_MakeAvailable(scanloom)

include(game.cmake)
