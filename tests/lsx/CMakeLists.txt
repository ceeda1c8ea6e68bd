anycall_test(lsx_test HOST VM TOOLS lsx LIBRARIES test_fuse
  SOURCES behaviour_test.cpp comparison_test.cpp fuse_test.cpp own_options_test.cpp)
