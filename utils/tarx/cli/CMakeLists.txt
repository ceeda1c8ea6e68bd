add_library(tarx_cli STATIC checkpoints.cpp options.cpp other_options.cpp settings.cpp values.cpp)
target_link_libraries(tarx_cli PUBLIC tarx_select)
