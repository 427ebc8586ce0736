cmake_minimum_required(VERSION 3.22)
project(scanloom VERSION 1.0.0 DESCRIPTION "Turns game art into engine-ready assets and proves them right"
        LANGUAGES CXX)

option(SCANLOOM_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(SCANLOOM_WERROR "Treat warnings as errors" OFF)
option(SCANLOOM_UNITY "Compile sources in groups: faster from clean, slower after an edit" ON)
set(SCANLOOM_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

include(cmake/dependencies.cmake)
include(cmake/compile_options.cmake)

add_subdirectory(lib)
add_subdirectory(tools)
if(SCANLOOM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
