add_library(du_tree STATIC tree/name_pool.cpp tree/tree.cpp)
target_link_libraries(du_tree PUBLIC walk)
anycall_test(du_tree_test HOST LIBRARIES du_tree SOURCES tree/tree_test.cpp)

add_library(du_core STATIC
  counting.cpp saved/options.cpp tree/scan.cpp
  line_report.cpp measure.cpp mount_points.cpp operands.cpp progress.cpp settings.cpp
  top/deleted_files.cpp top/df_comparison.cpp top/files_option.cpp top/ranking.cpp
  top/report.cpp)
target_link_libraries(du_core PUBLIC du_tree glob walk)

add_subdirectory(browse)
add_subdirectory(saved)

add_executable(du-ac main.cpp)
target_link_libraries(du-ac PRIVATE du_browse du_saved du_core)
anycall_tool(du-ac)
