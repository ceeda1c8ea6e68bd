anycall_precompiled_headers(test_headers ${STANDARD_HEADERS} fstream random gmock/gmock.h gtest/gtest.h)
target_link_libraries(test_headers PRIVATE GTest::gmock)
target_compile_options(test_headers PRIVATE -O0)

add_library(test_support STATIC EXCLUDE_FROM_ALL
  command.cpp disk_image.cpp every_mode.cpp random_tree.cpp reference.cpp sandbox.cpp
  tar_builder.cpp temp_dir.cpp terminal.cpp)
anycall_test_code(test_support)
target_compile_definitions(test_support PUBLIC ANYCALL_BUILD_DIR="${PROJECT_BINARY_DIR}"
                           PRIVATE ANYCALL_SANITIZERS="${ANYCALL_SANITIZE}")
target_link_libraries(test_support PUBLIC GTest::gmock GTest::gtest_main Threads::Threads fmt_library)

# Apart, so that only the tests that mount need libfuse.
add_library(test_fuse STATIC EXCLUDE_FROM_ALL fuse_mount.cpp fuse_server.cpp)
anycall_test_code(test_fuse)
target_link_libraries(test_fuse PUBLIC test_support PRIVATE fuse3)

add_library(test_emulator STATIC EXCLUDE_FROM_ALL emulator.cpp)
anycall_test_code(test_emulator)
target_link_libraries(test_emulator PUBLIC test_support PRIVATE vterm)

anycall_test(fuse_test HOST VM LIBRARIES test_fuse SOURCES fuse_mount_test.cpp)
