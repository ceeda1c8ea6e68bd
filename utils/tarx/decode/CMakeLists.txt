add_library(tarx_decode STATIC
  bzip2.cpp codec.cpp compress.cpp decoder.cpp filter.cpp gzip_${GZIP_DECODER}.cpp lz4.cpp lzma.cpp
  magic.cpp xz.cpp xz_block.cpp zstd.cpp)
target_compile_definitions(tarx_decode PRIVATE ANYCALL_MAKE_GZIP=make_gzip_${GZIP_DECODER})
target_link_libraries(tarx_decode PUBLIC common
  PRIVATE format ${DECODER_LIBRARIES} Threads::Threads)

anycall_test(tarx_decode_test HOST LIBRARIES tarx_decode
  SOURCES codec_test.cpp decoder_test.cpp filter_test.cpp)

if(GZIP_DECODER STREQUAL isal)
  target_include_directories(tarx_decode SYSTEM PRIVATE ${ISAL_INCLUDE_DIRECTORY})
  # The tests cover the other builds' decoder too.
  if(TARGET tarx_decode_test)
    target_sources(tarx_decode_test PRIVATE gzip_zlib.cpp)
    target_compile_definitions(tarx_decode_test PRIVATE ANYCALL_ISAL)
    target_link_libraries(tarx_decode_test PRIVATE ${ZLIB_LIBRARY})
  endif()
endif()
