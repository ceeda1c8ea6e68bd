# Libraries. The tools need CLI11, fmt and liburing; without any of the others the build goes on
# and says what it leaves out.

find_package(Threads REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(fmt 9 REQUIRED)
find_library(URING_LIBRARY NAMES liburing.a uring REQUIRED)

# A distribution wants its security updates to reach the libraries that parse users' files.
option(ANYCALL_SHARED_PARSERS "Link libbpf, libelf and the decoders dynamically" OFF)
function(find_parser variable name)
  if(NOT ANYCALL_SHARED_PARSERS)
    set(archive lib${name}.a)
  endif()
  find_library(${variable} NAMES ${archive} ${name})
endfunction()

find_parser(BPF_LIBRARY bpf)
find_parser(ELF_LIBRARY elf)
find_parser(ZLIB_LIBRARY z)
# Newer libelf archives need it too.
find_parser(ZSTD_LIBRARY zstd)
find_path(TOML_INCLUDE_DIRECTORY toml++/toml.h)
if(ANYCALL_CLANG AND BPF_LIBRARY AND ELF_LIBRARY AND ZLIB_LIBRARY AND TOML_INCLUDE_DIRECTORY)
  set(ANYCALL_BPF ON)
else()
  set(ANYCALL_BPF OFF)
  message(STATUS "No clang, libbpf or toml++: building the tools without the anycall command")
endif()

# tarx's decoders. ISA-L is loaded at run time, so only its header is needed here.
find_path(ISAL_INCLUDE_DIR isa-l/igzip_lib.h)
find_parser(LZMA_LIBRARY lzma)
set(LIBLZMA_LIBRARY ${LZMA_LIBRARY})
find_package(LibLZMA 5.4 QUIET)
find_parser(BZIP2_LIBRARY bz2)
find_parser(LZ4_LIBRARY lz4)
set(DECODER_LIBRARIES
  ${ZLIB_LIBRARY} ${LZMA_LIBRARY} ${ZSTD_LIBRARY} ${BZIP2_LIBRARY} ${LZ4_LIBRARY})
# Newer liblz4 archives need it.
find_parser(XXHASH_LIBRARY xxhash)
if(XXHASH_LIBRARY AND LZ4_LIBRARY MATCHES "[.]a$")
  list(APPEND DECODER_LIBRARIES ${XXHASH_LIBRARY})
endif()
if(ISAL_INCLUDE_DIR AND LIBLZMA_FOUND AND NOT DECODER_LIBRARIES MATCHES -NOTFOUND)
  set(ANYCALL_TARX ON)
else()
  set(ANYCALL_TARX OFF)
  message(STATUS "No ISA-L, zlib, liblzma 5.4, libzstd, libbz2 or liblz4: building without tarx")
endif()
