add_executable(rmx main.cpp prompts.cpp removal.cpp settings.cpp)
target_link_libraries(rmx PRIVATE walk)
anycall_tool(rmx)
