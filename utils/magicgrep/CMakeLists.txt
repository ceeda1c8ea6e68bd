add_library(magicgrep_core STATIC
  anchors.cpp chunk.cpp file_types.cpp path_list.cpp path_source.cpp patterns.cpp backends.cpp
  scan_uring.cpp search.cpp settings.cpp shortcut.cpp)
target_link_libraries(magicgrep_core PUBLIC walk magic_program)

add_executable(magicgrep main.cpp)
target_link_libraries(magicgrep PRIVATE magicgrep_core)
anycall_tool(magicgrep)

anycall_test(magicgrep_unit_test HOST LIBRARIES magicgrep_core SOURCES patterns_test.cpp)
