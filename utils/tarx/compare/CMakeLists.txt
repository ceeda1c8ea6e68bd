add_library(tarx_compare STATIC comparer.cpp compared_file.cpp)
target_link_libraries(tarx_compare PUBLIC accounts tarx_archive)
