cmake_minimum_required(VERSION 3.25)
project(disk_usage C)

find_package(anycall REQUIRED)
anycall_program(disk_usage)
add_executable(disk_usage main.c)
target_link_libraries(disk_usage PRIVATE disk_usage_program anycall::anycall)

add_executable(disk_usage_plain plain.c)
