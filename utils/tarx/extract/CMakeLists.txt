add_library(tarx_extract STATIC
  accounts.cpp acl.cpp delayed.cpp direct.cpp extractor.cpp extractor_directories.cpp fill.cpp
  job.cpp metadata.cpp outcome.cpp pages_ahead.cpp plan.cpp resolver.cpp script.cpp targets.cpp
  tree.cpp writers.cpp)
target_link_libraries(tarx_extract PUBLIC tarx_archive unpack_program)

anycall_test(tarx_extract_test HOST SOURCES bloom_test.cpp)
