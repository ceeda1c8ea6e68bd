add_library(tarx_archive STATIC input.cpp)
target_link_libraries(tarx_archive PUBLIC common)
