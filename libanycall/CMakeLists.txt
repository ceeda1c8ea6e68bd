set(CMAKE_UNITY_BUILD OFF)

add_library(libanycall STATIC device.c files.c host_calls.c host_copy.c host_paths.c host_regular.c
            host_status.c host_xattr.c job.c region.c region_state.c runtime.c window.c
            bytecode/addresses.c bytecode/budget.c bytecode/check.c bytecode/descriptors.c
            bytecode/elf.c bytecode/epoll.c bytecode/grant.c bytecode/held.c
            bytecode/interpreter.c bytecode/kfuncs.c bytecode/lines.c bytecode/link.c
            bytecode/machine.c bytecode/object_file.c bytecode/open.c)
add_library(anycall::anycall ALIAS libanycall)
set_target_properties(libanycall PROPERTIES OUTPUT_NAME anycall EXPORT_NAME anycall
                      POSITION_INDEPENDENT_CODE ON)
target_link_libraries(libanycall PUBLIC anycall::headers)
list(JOIN BUILT_IN_PROGRAMS "\",\"" names)
set_source_files_properties(device.c PROPERTIES COMPILE_DEFINITIONS "BUILT_IN_PROGRAMS=\"${names}\"")
# The ready-made programs' native twins travel inside it.
foreach(name readdirplus vector_close vector_open vector_stat)
  target_sources(libanycall PRIVATE $<TARGET_OBJECTS:${name}_program>)
  add_dependencies(libanycall ${name}_program)
endforeach()

# For scripts/fuzz.
if(CMAKE_C_COMPILER_ID STREQUAL Clang)
  add_executable(bytecode_fuzz EXCLUDE_FROM_ALL bytecode/object_fuzz.c)
  set_target_properties(bytecode_fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_link_libraries(bytecode_fuzz PRIVATE libanycall -fsanitize=fuzzer)
endif()
