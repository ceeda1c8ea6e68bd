# SPDX-License-Identifier: GPL-2.0 OR MIT
# Each is one file, which clang-tidy must see as a source.
set(CMAKE_UNITY_BUILD OFF)

add_library(anycall_headers INTERFACE)
add_library(anycall::headers ALIAS anycall_headers)
set_target_properties(anycall_headers PROPERTIES EXPORT_NAME headers)
target_include_directories(anycall_headers INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
                           $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)

# The programs that the anycall command carries.
set(programs copy getpid magic pack readdirplus remove unpack vector_close vector_open
  vector_stat walk)
set(BUILT_IN_PROGRAMS ${programs} PARENT_SCOPE)
add_custom_target(program_hashes)
foreach(name IN LISTS programs)
  anycall_program(${name})
  add_dependencies(program_hashes ${name}_hash)
endforeach()
