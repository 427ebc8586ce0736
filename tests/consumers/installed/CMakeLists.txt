cmake_minimum_required(VERSION 3.22)
project(game CXX)

find_package(scanloom 1.0 REQUIRED)

include(game.cmake)
