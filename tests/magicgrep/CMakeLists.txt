anycall_test(magicgrep_test HOST VM TOOLS magicgrep
  SOURCES matching_test.cpp paths_test.cpp process_test.cpp)
