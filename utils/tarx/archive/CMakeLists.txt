add_library(tarx_archive STATIC
  header.cpp input.cpp listing.cpp member_builder.cpp pax.cpp pax_records.cpp reader.cpp sparse.cpp)
target_link_libraries(tarx_archive PUBLIC common)
