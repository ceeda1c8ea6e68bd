add_library(lsx_core STATIC
  accounts.cpp collation.cpp collector.cpp command_line.cpp directory_sizes.cpp
  fields.cpp json_writer.cpp layout.cpp lister.cpp listing.cpp names.cpp needs.cpp palette.cpp
  paths.cpp printer.cpp renderer.cpp settings.cpp slices.cpp sort.cpp times.cpp version_order.cpp)
target_link_libraries(lsx_core PUBLIC accounts glob walk)

add_executable(lsx main.cpp)
target_link_libraries(lsx PRIVATE lsx_core)
anycall_tool(lsx)
# A short listing uses most of what it imports, and binding all at once is the cheaper way.
target_link_options(lsx PRIVATE LINKER:-z,now)

anycall_test(lsx_unit_test HOST LIBRARIES lsx_core SOURCES renderer_test.cpp sort_test.cpp)
