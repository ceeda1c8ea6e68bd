add_library(tarx_extract STATIC
  acl.cpp created_links.cpp direct.cpp directories.cpp directory_record.cpp
  extractor.cpp extractor_directories.cpp fill.cpp backends.cpp metadata.cpp metadata_script.cpp
  outcome.cpp plan.cpp resolver.cpp script.cpp spelling.cpp spill_map.cpp targets.cpp tree.cpp
  writers.cpp)
target_link_libraries(tarx_extract PUBLIC accounts glob tarx_archive unpack_program)

anycall_test(tarx_extract_test HOST LIBRARIES tarx_extract
  SOURCES bloom_test.cpp created_links_test.cpp spill_map_test.cpp)
