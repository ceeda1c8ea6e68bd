add_library(tarx_extract STATIC
  acl.cpp backups.cpp created_links.cpp direct.cpp directories.cpp directory_record.cpp
  extractor.cpp extractor_directories.cpp fill.cpp metadata.cpp outcome.cpp resolver.cpp
  spelling.cpp spill_map.cpp targets.cpp tree.cpp whiteouts.cpp)
target_link_libraries(tarx_extract PUBLIC accounts fs_ops glob tarx_archive)

anycall_test(tarx_extract_test HOST LIBRARIES tarx_extract
  SOURCES created_links_test.cpp spill_map_test.cpp)
