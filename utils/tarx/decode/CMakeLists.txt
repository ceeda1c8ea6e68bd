add_library(tarx_decode STATIC
  bzip2.cpp codec.cpp compress.cpp decoder.cpp filter.cpp gzip.cpp lz4.cpp lzma.cpp magic.cpp
  xz.cpp xz_block.cpp zstd.cpp)
target_include_directories(tarx_decode SYSTEM PRIVATE ${ISAL_INCLUDE_DIR})
target_link_libraries(tarx_decode PUBLIC common
  PRIVATE format ${DECODER_LIBRARIES} Threads::Threads ${CMAKE_DL_LIBS})

anycall_test(tarx_decode_test HOST LIBRARIES tarx_decode
  SOURCES codec_test.cpp decoder_test.cpp filter_test.cpp)
