add_library(lsx_core STATIC
  accounts.cpp collation.cpp collector.cpp command_line.cpp directory_sizes.cpp fields.cpp
  json_writer.cpp layout.cpp lister.cpp listing.cpp names.cpp needs.cpp palette.cpp paths.cpp
  printer.cpp renderer.cpp settings.cpp slices.cpp sort.cpp times.cpp version_order.cpp)
target_link_libraries(lsx_core PUBLIC walk)

add_executable(lsx main.cpp)
target_link_libraries(lsx PRIVATE lsx_core)
anycall_tool(lsx)
