anycall_test(tarx_test HOST VM TOOLS tarx LIBRARIES test_fuse
  SOURCES behaviour_test.cpp comparison_test.cpp directories_test.cpp failure_test.cpp fixture.cpp
          fuse_test.cpp input_test.cpp interrupt_test.cpp safety_test.cpp
          as_tar_test.cpp compare_test.cpp layers_test.cpp reading_test.cpp)
anycall_test(tarx_kernel_test VM TOOLS tarx LIBRARIES system_call_count
  SOURCES fixture.cpp kernel_test.cpp)
anycall_test(tarx_create_test HOST VM TOOLS tarx LIBRARIES test_fuse
  SOURCES create_comparison_test.cpp create_compression_test.cpp create_failure_test.cpp
          create_test.cpp fixture.cpp)
