cmake_minimum_required(VERSION 3.25)
project(anycall VERSION 0.1.0 LANGUAGES C CXX)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Toolchain)
include(Dependencies)
include(Tests)

add_subdirectory(common)
if(ANYCALL_TESTS)
  add_subdirectory(tests)
endif()
