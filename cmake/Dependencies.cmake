# Libraries. The tools need CLI11, fmt and liburing; without any of the others the build goes on
# and says what it leaves out.

find_package(Threads REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(fmt 9 REQUIRED)
find_library(URING_LIBRARY NAMES liburing.a uring REQUIRED)

find_program(BPF_CLANG NAMES clang-19 clang-20 clang-21 clang-18 clang-17 clang-16 clang)
find_library(BPF_LIBRARY NAMES libbpf.a bpf)
find_library(ELF_LIBRARY NAMES libelf.a elf)
find_library(ZLIB_LIBRARY NAMES libz.a z)
# Newer libelf archives need zstd.
find_library(ZSTD_LIBRARY NAMES libzstd.a)
find_path(TOML_INCLUDE_DIRECTORY toml++/toml.h)
if(BPF_CLANG AND BPF_LIBRARY AND ELF_LIBRARY AND ZLIB_LIBRARY AND TOML_INCLUDE_DIRECTORY)
  set(ANYCALL_BPF ON)
else()
  set(ANYCALL_BPF OFF)
  message(STATUS "No clang, libbpf or toml++: building the tools without the anycall command")
endif()

# tarx's decoders. ISA-L is loaded at run time, so only its header is needed here.
find_path(ISAL_INCLUDE_DIR isa-l/igzip_lib.h)
find_package(LibLZMA 5.4 QUIET)
find_library(LZMA_LIBRARY NAMES liblzma.a lzma)
find_library(BZIP2_LIBRARY NAMES libbz2.a bz2)
find_library(LZ4_LIBRARY NAMES liblz4.a lz4)
find_library(ZSTD_ANY_LIBRARY NAMES libzstd.a zstd)
set(DECODER_LIBRARIES
  ${ZLIB_LIBRARY} ${LZMA_LIBRARY} ${ZSTD_ANY_LIBRARY} ${BZIP2_LIBRARY} ${LZ4_LIBRARY})
if(ISAL_INCLUDE_DIR AND LIBLZMA_FOUND AND NOT DECODER_LIBRARIES MATCHES -NOTFOUND)
  set(ANYCALL_TARX ON)
else()
  set(ANYCALL_TARX OFF)
  message(STATUS "No ISA-L, zlib, liblzma 5.4, libzstd, libbz2 or liblz4: building without tarx")
endif()
