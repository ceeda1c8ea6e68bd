# cmake -DROOT=... -DSOURCE=... -DOUTPUT=... -P HashProgram.cmake
#
# Writes AC_HASH: a hash of SOURCE and of every project header that it includes, in either of its
# builds. It goes by the text alone, so builds with different compilers agree.
cmake_minimum_required(VERSION 3.25)

set(pending ${SOURCE})
set(seen "")
set(digests "")
set(dependencies "")
while(pending)
  list(POP_FRONT pending file)
  if(file IN_LIST seen)
    continue()
  endif()
  list(APPEND seen ${file})
  file(SHA256 ${file} digest)
  string(APPEND digests ${digest})
  string(REPLACE " " "\\ " escaped "${file}")
  string(APPEND dependencies " ${escaped}")

  file(STRINGS ${file} includes REGEX "^#include \"")
  list(TRANSFORM includes REPLACE "^#include \"([^\"]+)\".*" "\\1")
  cmake_path(GET file PARENT_PATH directory)
  foreach(include IN LISTS includes)
    if(EXISTS ${directory}/${include})
      list(APPEND pending ${directory}/${include})
    else()
      list(APPEND pending ${ROOT}/${include})
    endif()
  endforeach()
endwhile()

string(SHA256 hash ${digests})
string(SUBSTRING ${hash} 0 16 hash)
file(WRITE ${OUTPUT} "#define AC_HASH 0x${hash}\n")
string(REPLACE " " "\\ " escaped "${OUTPUT}")
file(WRITE ${OUTPUT}.d "${escaped}:${dependencies}\n")
