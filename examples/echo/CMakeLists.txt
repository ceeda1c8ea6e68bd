cmake_minimum_required(VERSION 3.25)
project(echo C)

find_package(anycall REQUIRED)
anycall_program(echo)
add_executable(echo_server main.c)
target_link_libraries(echo_server PRIVATE echo_program anycall::anycall)
