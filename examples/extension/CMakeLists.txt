cmake_minimum_required(VERSION 3.25)
project(extension C)

find_package(anycall REQUIRED)
# The application links nothing of the extension: it only reads count_lines.bpf.o when it runs.
anycall_program(count_lines)
add_executable(run_extension main.c)
target_link_libraries(run_extension PRIVATE anycall::anycall)
