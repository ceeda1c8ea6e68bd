add_library(du_core STATIC
  line_report.cpp measure.cpp mount_points.cpp operands.cpp progress.cpp settings.cpp
  top_report.cpp)
target_link_libraries(du_core PUBLIC glob walk)

add_executable(du-ac main.cpp)
target_link_libraries(du-ac PRIVATE du_core)
anycall_tool(du-ac)
