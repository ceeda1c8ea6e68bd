add_subdirectory(archive)
add_subdirectory(cli)
add_subdirectory(compare)
add_subdirectory(decode)
add_subdirectory(extract)
add_subdirectory(select)

add_executable(tarx archive_file.cpp console.cpp interrupts.cpp main.cpp progress.cpp run.cpp
  stream.cpp to_stdout.cpp)
target_link_libraries(tarx PRIVATE tarx_cli tarx_compare tarx_decode tarx_extract tarx_select)
anycall_tool(tarx)
