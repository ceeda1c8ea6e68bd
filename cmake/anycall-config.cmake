# find_package(anycall) gives the library anycall::anycall and the function anycall_program.
include(${CMAKE_CURRENT_LIST_DIR}/Targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/Programs.cmake)
