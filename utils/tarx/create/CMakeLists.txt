add_library(tarx_create STATIC
  archiver.cpp attributes.cpp headers.cpp ignores.cpp members.cpp output.cpp pax_header.cpp
  read_ahead.cpp removal.cpp sparse_map.cpp traversal.cpp)
target_link_libraries(tarx_create
  PUBLIC accounts pack_program tarx_archive tarx_encode tarx_select walk)
