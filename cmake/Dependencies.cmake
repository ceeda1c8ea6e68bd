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
if(BPF_CLANG AND BPF_LIBRARY AND ELF_LIBRARY AND ZLIB_LIBRARY)
  set(ANYCALL_BPF ON)
else()
  set(ANYCALL_BPF OFF)
  message(STATUS "No clang or no libbpf: building the tools without the anycall command")
endif()
