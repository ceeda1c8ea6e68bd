anycall_test(findx_test HOST VM TOOLS findx lsx LIBRARIES test_fuse
  SOURCES behaviour_test.cpp comparison_test.cpp file_systems_test.cpp own_words_test.cpp
          random_expression.cpp)
anycall_test(findx_kernel_test VM TOOLS findx LIBRARIES system_call_count SOURCES kernel_test.cpp)
