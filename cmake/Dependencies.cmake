# Libraries. The tools need CLI11, fmt, liburing and RapidJSON; without any of the others the build
# goes on and says what it leaves out.

find_package(Threads REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(fmt 9 REQUIRED)
find_library(URING_LIBRARY NAMES liburing.a uring REQUIRED)
find_path(RAPIDJSON_INCLUDE_DIRECTORY rapidjson/reader.h REQUIRED)

# For du-ac --browse. Static even in the packages: loading it would slow each start of du-ac.
find_library(NCURSES_LIBRARY NAMES libncursesw.a ncursesw)
find_library(TINFO_LIBRARY NAMES libtinfow.a libtinfo.a tinfow tinfo)
if(NCURSES_LIBRARY AND TINFO_LIBRARY)
  set(ANYCALL_BROWSER ON)
else()
  set(ANYCALL_BROWSER OFF)
  message(STATUS "No ncursesw: building du-ac without --browse")
endif()

# A distribution wants its security updates to reach the libraries that parse users' files.
option(ANYCALL_SHARED_PARSERS "Link the decoders and the anycall command's libraries dynamically" OFF)
if(NOT ANYCALL_SHARED_PARSERS)
  # scripts/build-static-libs puts there what Debian has only as shared libraries.
  list(APPEND CMAKE_PREFIX_PATH ${PROJECT_SOURCE_DIR}/build/static)
endif()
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
find_parser(LZMA_LIBRARY lzma)
find_parser(KMOD_LIBRARY kmod)
find_parser(TRACEFS_LIBRARY tracefs)
find_parser(TRACEEVENT_LIBRARY traceevent)
find_path(TRACEFS_INCLUDE_DIRECTORY tracefs.h PATH_SUFFIXES tracefs libtracefs)
find_path(TRACEEVENT_INCLUDE_DIRECTORY event-parse.h PATH_SUFFIXES traceevent)
find_path(TOML_INCLUDE_DIRECTORY toml++/toml.h)
set(ADMIN_LIBRARIES ${KMOD_LIBRARY} ${TRACEFS_LIBRARY} ${TRACEEVENT_LIBRARY} ${BPF_LIBRARY}
  ${ELF_LIBRARY} ${ZLIB_LIBRARY})
if(KMOD_LIBRARY MATCHES "[.]a$")
  # For compressed modules.
  list(APPEND ADMIN_LIBRARIES ${LZMA_LIBRARY} ${ZSTD_LIBRARY})
elseif(ZSTD_LIBRARY)
  list(APPEND ADMIN_LIBRARIES ${ZSTD_LIBRARY})
endif()
set(ADMIN_INCLUDE_DIRECTORIES
  ${TOML_INCLUDE_DIRECTORY} ${TRACEFS_INCLUDE_DIRECTORY} ${TRACEEVENT_INCLUDE_DIRECTORY})
if(ANYCALL_CLANG AND NOT "${ADMIN_LIBRARIES};${ADMIN_INCLUDE_DIRECTORIES}" MATCHES -NOTFOUND)
  set(ANYCALL_BPF ON)
else()
  set(ANYCALL_BPF OFF)
  message(STATUS "No clang, libbpf, libkmod, libtracefs, libtraceevent or toml++: "
                 "building the tools without the anycall command")
endif()

# anycall-cc is a plugin for one clang, which cannot load code that was built with a sanitizer.
set(ANYCALL_LLVM /usr/lib/llvm-19 CACHE PATH "Where LLVM 19 and its clang are installed")
find_path(LLVM_INCLUDE_DIRECTORY llvm/Passes/PassPlugin.h ${ANYCALL_LLVM}/include NO_DEFAULT_PATH)
find_library(LLVM_LIBRARY LLVM ${ANYCALL_LLVM}/lib NO_DEFAULT_PATH)
find_program(LLVM_CLANG clang ${ANYCALL_LLVM}/bin NO_DEFAULT_PATH)
if(LLVM_INCLUDE_DIRECTORY AND LLVM_LIBRARY AND LLVM_CLANG AND ANYCALL_LIBBPF_INCLUDE_DIR
   AND NOT ANYCALL_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  set(ANYCALL_CC ON)
else()
  set(ANYCALL_CC OFF)
  message(STATUS "No LLVM 19 with its headers, or a cross or sanitizer build: building without anycall-cc")
endif()

# tarx's decoders. For gzip it takes ISA-L, or else zlib, which is slower. A shared ISA-L is taken
# only on request: few systems have it, so a copy of tarx would not start elsewhere.
if(ANYCALL_SHARED_PARSERS)
  find_library(ISAL_LIBRARY isal)
else()
  find_library(ISAL_LIBRARY libisal.a)
endif()
if(ISAL_LIBRARY)
  find_path(ISAL_INCLUDE_DIRECTORY isa-l/igzip_lib.h REQUIRED)
  set(GZIP_DECODER isal)
  set(GZIP_LIBRARY ${ISAL_LIBRARY})
else()
  set(GZIP_DECODER zlib)
  set(GZIP_LIBRARY ${ZLIB_LIBRARY})
  message(STATUS "No static ISA-L: tarx reads gzip with zlib, which is slower; see docs/install.md")
endif()
set(LIBLZMA_LIBRARY ${LZMA_LIBRARY})
find_package(LibLZMA 5.4 QUIET)
find_parser(BZIP2_LIBRARY bz2)
find_parser(LZ4_LIBRARY lz4)
set(DECODER_LIBRARIES
  ${GZIP_LIBRARY} ${LZMA_LIBRARY} ${ZSTD_LIBRARY} ${BZIP2_LIBRARY} ${LZ4_LIBRARY})
# Newer liblz4 archives need it.
find_parser(XXHASH_LIBRARY xxhash)
if(XXHASH_LIBRARY AND LZ4_LIBRARY MATCHES "[.]a$")
  list(APPEND DECODER_LIBRARIES ${XXHASH_LIBRARY})
endif()
find_parser(DEFLATE_LIBRARY deflate)
set(ENCODER_LIBRARIES
  ${DEFLATE_LIBRARY} ${ZLIB_LIBRARY} ${LZMA_LIBRARY} ${ZSTD_LIBRARY} ${BZIP2_LIBRARY})
if(LIBLZMA_FOUND AND NOT "${DECODER_LIBRARIES};${ENCODER_LIBRARIES}" MATCHES -NOTFOUND)
  set(ANYCALL_TARX ON)
else()
  set(ANYCALL_TARX OFF)
  message(STATUS "No zlib, libdeflate, liblzma 5.4, libzstd, libbz2 or liblz4: building without tarx")
endif()
