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
configure_file(embedded.cpp.in embedded.cpp @ONLY)
configure_file(policy.toml ${PROJECT_BINARY_DIR}/share/anycall/policy.toml COPYONLY)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp
                            PROPERTIES OBJECT_DEPENDS "${objects}")

add_executable(anycall
  advise.cpp call_graph.cpp call_text.cpp child.cpp events.cpp load_record.cpp loader.cpp main.cpp
  module.cpp policy.cpp status.cpp trace.cpp verifier_log.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
target_include_directories(anycall SYSTEM PRIVATE ${TOML_INCLUDE_DIRECTORY})
set_source_files_properties(module.cpp PROPERTIES
                            COMPILE_DEFINITIONS ANYCALL_VERSION="${PROJECT_VERSION}")
# Optimising the parser would take longer than all that it ever parses.
set_source_files_properties(policy.cpp PROPERTIES COMPILE_OPTIONS -O0)
target_link_libraries(anycall PRIVATE common ${BPF_LIBRARY} ${ELF_LIBRARY} ${ZLIB_LIBRARY})
if(ZSTD_LIBRARY)
  target_link_libraries(anycall PRIVATE ${ZSTD_LIBRARY})
endif()
foreach(name IN LISTS BUILT_IN_PROGRAMS)
  add_dependencies(anycall ${name}_bpf)
  target_link_libraries(anycall PRIVATE ${name}_program)
endforeach()
anycall_tool(anycall)
