# Ordered batches of file operations; plan.h explains them.
add_library(fs_ops STATIC backends.cpp metadata_script.cpp plan.cpp script.cpp writers.cpp)
target_link_libraries(fs_ops PUBLIC common unpack_program)

anycall_test(fs_ops_test HOST LIBRARIES fs_ops SOURCES bloom_test.cpp plan_test.cpp)
