add_library(magic STATIC
  arguments.cpp backends.cpp file_types.cpp matcher.cpp patterns.cpp scan_uring.cpp shortcut.cpp)
target_link_libraries(magic PUBLIC common magic_program)

anycall_test(magic_test HOST LIBRARIES magic SOURCES patterns_test.cpp)
