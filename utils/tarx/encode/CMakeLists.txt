add_library(tarx_encode STATIC bzip2.cpp chunked.cpp encoder.cpp filter.cpp gzip.cpp xz.cpp zstd.cpp)
target_link_libraries(tarx_encode PUBLIC common PRIVATE ${ENCODER_LIBRARIES} Threads::Threads)
