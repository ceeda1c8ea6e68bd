add_executable(magicgrep
  anchors.cpp chunk.cpp exclusions.cpp identify.cpp main.cpp path_list.cpp path_source.cpp
  search.cpp settings.cpp)
target_link_libraries(magicgrep PRIVATE gitignore magic walk)
anycall_tool(magicgrep)
