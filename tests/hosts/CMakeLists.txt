# The module refuses a caller under seccomp, so most of this has no anycall mode.
if(ANYCALL_TARX)
  anycall_test(hosts_test HOST TOOLS cpx du-ac findx lsx magicgrep rmx tarx
    LIBRARIES test_fuse anycall::anycall
    SOURCES calls_test.cpp tools_test.cpp)
endif()
anycall_test(readdirplus_test HOST VM LIBRARIES test_fuse anycall::anycall
  SOURCES readdirplus_test.cpp)
