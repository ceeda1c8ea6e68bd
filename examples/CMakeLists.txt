# Each example is a project of its own, for the installed kit. They are here for clang-tidy.
set(CMAKE_UNITY_BUILD OFF)
file(TOUCH ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/anycall-config.cmake)
add_subdirectory(disk_usage)
add_subdirectory(echo)
# Its targets have the names of those above.
file(GLOB regions regions/*.c)
add_library(region_examples OBJECT ${regions})
target_link_libraries(region_examples PRIVATE anycall::headers)
add_subdirectory(extension)
add_dependencies(program_hashes count_lines_hash disk_usage_hash echo_hash)
