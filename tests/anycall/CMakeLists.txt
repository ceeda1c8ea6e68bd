if(ANYCALL_BPF)
  anycall_test(advise_test HOST TOOLS anycall SOURCES advise_test.cpp)
endif()
