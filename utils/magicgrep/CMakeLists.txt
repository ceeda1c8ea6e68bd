add_library(magicgrep_core STATIC
  anchors.cpp chunk.cpp exclusions.cpp identify.cpp path_list.cpp path_source.cpp search.cpp
  settings.cpp)
target_link_libraries(magicgrep_core PUBLIC gitignore magic walk)

add_executable(magicgrep main.cpp)
target_link_libraries(magicgrep PRIVATE magicgrep_core)
anycall_tool(magicgrep)
