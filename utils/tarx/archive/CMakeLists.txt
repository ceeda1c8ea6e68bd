add_library(tarx_archive STATIC
  extension_text.cpp header.cpp input.cpp listing.cpp member_builder.cpp pax.cpp pax_records.cpp
  reader.cpp sparse.cpp pax_text.cpp)
target_link_libraries(tarx_archive PUBLIC common)

anycall_test(tarx_archive_test HOST LIBRARIES tarx_archive
  SOURCES input_test.cpp listing_test.cpp pax_test.cpp reader_test.cpp sparse_test.cpp)

# For scripts/fuzz.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_executable(tarx_reader_fuzz EXCLUDE_FROM_ALL reader_fuzz.cpp)
  set_target_properties(tarx_reader_fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_link_libraries(tarx_reader_fuzz PRIVATE tarx_archive -fsanitize=fuzzer)
endif()
