anycall_test(cpx_test HOST VM TOOLS cpx LIBRARIES test_fuse
  SOURCES behaviour_test.cpp comparison_test.cpp safety_test.cpp trees.cpp)
anycall_test(cpx_kernel_test VM TOOLS cpx LIBRARIES system_call_count
  SOURCES kernel_test.cpp trees.cpp)
