# Language levels, warnings, sanitizers and how a tool is linked.

option(ANYCALL_WERROR "Treat warnings as errors" OFF)
set(ANYCALL_SANITIZE "" CACHE STRING "Value for -fsanitize=, such as address,undefined or thread")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 17)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The compiler spends its time on the headers, so a library is one unit, and a private name must be
# unique in it.
option(CMAKE_UNITY_BUILD "Compile each library as one unit" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_C_FLAGS_SANITIZE "-O1")
set(CMAKE_CXX_FLAGS_SANITIZE "-O0")

include_directories(${PROJECT_SOURCE_DIR})
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion
                    -Wno-missing-field-initializers -ffunction-sections -fdata-sections)
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  # It warns of what libstdc++ 12's own stable_sort calls.
  add_compile_options(-Wno-deprecated-declarations)
else()
  # It takes the sources of a unit for headers.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-subobject-linkage>)
endif()
if(ANYCALL_WERROR)
  add_compile_options(-Werror)
  set(ANYCALL_BPF_FLAGS -Werror)
endif()
if(ANYCALL_SANITIZE)
  add_compile_options(-fsanitize=${ANYCALL_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -g1)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${ANYCALL_SANITIZE})
endif()

# Makes TARGET a command in build/bin. Only glibc stays dynamic, for NSS and locales: loading a
# shared libstdc++ takes longer than a small job does.
function(anycall_tool target)
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  if(NOT ANYCALL_SANITIZE)
    target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc
                        LINKER:--gc-sections LINKER:--as-needed)
  endif()
endfunction()
