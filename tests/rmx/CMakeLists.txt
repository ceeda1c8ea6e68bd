anycall_test(rmx_test HOST VM TOOLS rmx LIBRARIES test_fuse
  SOURCES behaviour_test.cpp comparison_test.cpp safety_test.cpp)
anycall_test(rmx_kernel_test VM TOOLS rmx LIBRARIES system_call_count SOURCES kernel_test.cpp)
