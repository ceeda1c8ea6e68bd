# Precompiled headers. Without them, parsing the standard library takes half of a unit's time.

# Makes the library NAME, which holds nothing but these headers, for others to reuse.
function(anycall_precompiled_headers name)
  # A target that reuses them looks for a header in each of its languages.
  set(sources ${CMAKE_CURRENT_BINARY_DIR}/${name}.c ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  foreach(source IN LISTS sources)
    file(CONFIGURE OUTPUT ${source} CONTENT "")
  endforeach()
  add_library(${name} STATIC EXCLUDE_FROM_ALL ${sources})
  set_target_properties(${name} PROPERTIES UNITY_BUILD OFF)
  list(TRANSFORM ARGN REPLACE ".+" "$<$<COMPILE_LANGUAGE:CXX>:<\\0$<ANGLE-R>>")
  target_precompile_headers(${name} PRIVATE <stddef.h> ${ARGN})
  target_link_libraries(${name} PRIVATE Threads::Threads)
endfunction()

set(STANDARD_HEADERS algorithm array atomic charconv chrono condition_variable deque filesystem
  functional map memory mutex optional ranges set span string string_view thread unordered_map vector)
anycall_precompiled_headers(standard_headers ${STANDARD_HEADERS})

# Gives standard_headers to each C++ target in and below DIRECTORY that has no headers of its own.
# One with other code-generation flags, such as -O0 or -fno-rtti, must set DISABLE_PRECOMPILE_HEADERS.
function(anycall_reuse_standard_headers directory)
  get_directory_property(targets DIRECTORY ${directory} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    get_target_property(sources ${target} SOURCES)
    get_target_property(own ${target} PRECOMPILE_HEADERS)
    get_target_property(reused ${target} PRECOMPILE_HEADERS_REUSE_FROM)
    if(type MATCHES "EXECUTABLE|STATIC|OBJECT" AND sources MATCHES "[.]cpp" AND NOT own AND NOT reused)
      target_precompile_headers(${target} REUSE_FROM standard_headers)
      # Before glibc 2.34 this adds -pthread, on which the headers and their users must agree.
      target_link_libraries(${target} PRIVATE Threads::Threads)
    endif()
  endforeach()
  get_directory_property(children DIRECTORY ${directory} SUBDIRECTORIES)
  foreach(child IN LISTS children)
    anycall_reuse_standard_headers(${child})
  endforeach()
endfunction()
cmake_language(DEFER CALL anycall_reuse_standard_headers ${PROJECT_SOURCE_DIR})
