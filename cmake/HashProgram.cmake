# cmake -DDIRECTORIES=... -DSOURCE=... -DOUTPUT=... -P HashProgram.cmake
#
# Writes AC_HASH: a hash of the architecture and definitions in OUTPUT.definitions, of SOURCE, and of
# every header beside it or in DIRECTORIES that it includes, in either of its builds. It goes by the
# text alone, so builds with different compilers agree.
cmake_minimum_required(VERSION 3.25)

set(pending ${SOURCE})
set(seen "")
file(READ ${OUTPUT}.definitions digests)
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

  file(STRINGS ${file} lines REGEX "^[ \t]*#[ \t]*include")
  cmake_path(GET file PARENT_PATH beside)
  string(REGEX MATCHALL "include[ \t]*[\"<][^\">]+" includes "${lines}")
  list(TRANSFORM includes REPLACE "^include[ \t]*[\"<]" "")
  foreach(include IN LISTS includes)
    foreach(directory IN LISTS beside DIRECTORIES)
      cmake_path(ABSOLUTE_PATH include BASE_DIRECTORY ${directory} NORMALIZE OUTPUT_VARIABLE found)
      if(EXISTS ${found})
        list(APPEND pending ${found})
      endif()
    endforeach()
  endforeach()
endwhile()

string(SHA256 hash "${digests}")
string(SUBSTRING ${hash} 0 16 hash)
file(WRITE ${OUTPUT} "#define AC_HASH 0x${hash}\n")
string(REPLACE " " "\\ " escaped "${OUTPUT}")
file(WRITE ${OUTPUT}.d "${escaped}:${dependencies}\n")
