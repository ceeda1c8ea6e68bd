anycall_test(lsx_test HOST VM TOOLS lsx
  SOURCES behaviour_test.cpp comparison_test.cpp own_options_test.cpp)
