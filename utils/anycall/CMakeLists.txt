# The eBPF objects travel inside the command, so it needs no files beside it.
set(embeddings "")
set(rows "")
set(objects "")
foreach(name IN LISTS BUILT_IN_PROGRAMS)
  set(object ${PROJECT_BINARY_DIR}/bpf/${name}.bpf.o)
  list(APPEND objects ${object})
  string(APPEND embeddings "EMBED(${name}, \"${object}\")\n")
  string(APPEND rows "        {${name}_start, ${name}_end},\n")
endforeach()
configure_file(policy.toml ${PROJECT_BINARY_DIR}/share/anycall/policy.toml COPYONLY)

# glibc names errors only from 2.32.
find_file(ERRNO_HEADER asm-generic/errno.h REQUIRED)
string(REGEX REPLACE "[.]h$" -base.h base_header ${ERRNO_HEADER})
set(cases "")
foreach(header ${base_header} ${ERRNO_HEADER})
  file(STRINGS ${header} lines REGEX "^#define[ \t]+E[A-Z0-9]+[ \t]+[0-9]")
  list(TRANSFORM lines REPLACE "^#define[ \t]+([A-Z0-9]+)[ \t]+([0-9]+).*" "case \\2: return \"\\1\"")
  list(APPEND cases ${lines})
endforeach()
list(JOIN cases ";\n" cases)
file(GENERATE OUTPUT errno_cases.inc CONTENT "${cases};\n")

add_library(anycall_admin OBJECT
  advise.cpp call_graph.cpp call_text.cpp child.cpp device.cpp events.cpp load_record.cpp loader.cpp
  main.cpp module.cpp policy.cpp status.cpp trace.cpp tracepoint.c verifier_log.cpp)
target_include_directories(anycall_admin SYSTEM
  PRIVATE ${ADMIN_INCLUDE_DIRECTORIES} ${CMAKE_CURRENT_BINARY_DIR})
set_source_files_properties(module.cpp PROPERTIES
                            COMPILE_DEFINITIONS ANYCALL_VERSION="${PROJECT_VERSION}")
# Optimising the parser would take longer than all that it ever parses.
set_source_files_properties(policy.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
# libtraceevent's archive refers to dlopen, for plug-ins that we never load.
target_link_libraries(anycall_admin PUBLIC accounts common ${ADMIN_LIBRARIES} ${CMAKE_DL_LIBS})

# Further arguments are flags for the program that tests the verifier.
function(add_admin_command target)
  set(unsafe_loop ${CMAKE_CURRENT_BINARY_DIR}/${target}_unsafe_loop.bpf.o)
  anycall_bpf_object(${unsafe_loop} ${CMAKE_CURRENT_SOURCE_DIR}/unsafe_loop.bpf.c
                     -I${PROJECT_SOURCE_DIR} ${ARGN})
  set(embedded ${CMAKE_CURRENT_BINARY_DIR}/${target}_embedded.cpp)
  configure_file(embedded.cpp.in ${embedded} @ONLY)
  set_source_files_properties(${embedded} PROPERTIES OBJECT_DEPENDS "${objects};${unsafe_loop}")
  add_executable(${target} ${embedded})
  # A unit would not take over those dependencies.
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
  target_link_libraries(${target} PRIVATE anycall_admin)
  foreach(name IN LISTS BUILT_IN_PROGRAMS)
    add_dependencies(${target} ${name}_bpf)
    target_link_libraries(${target} PRIVATE ${name}_program)
  endforeach()
  anycall_tool(${target})
endfunction()

add_admin_command(anycall)

# For the module's tests on a kernel whose verifier is flawed. It is never installed.
if(ANYCALL_TESTS)
  add_admin_command(anycall_unguarded -DFIRST_INDEX=100000)
  set_target_properties(anycall_unguarded PROPERTIES EXCLUDE_FROM_ALL ON OUTPUT_NAME anycall
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/unguarded)
  add_dependencies(tests anycall_unguarded)
endif()
