anycall_test(magicgrep_test HOST VM TOOLS magicgrep LIBRARIES common test_fuse
  SOURCES depth_test.cpp matching_test.cpp paths_test.cpp process_test.cpp special_files_test.cpp
          trees_test.cpp types_test.cpp)
