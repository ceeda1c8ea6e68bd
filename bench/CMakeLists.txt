# What the benchmarks run beside the tools: `cmake --build build -t benchmarks`.
add_custom_target(benchmarks)

function(anycall_benchmark name)
  add_executable(${name} EXCLUDE_FROM_ALL programs/${name}.cpp)
  target_link_libraries(${name} PRIVATE ${ARGN})
  anycall_tool(${name})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_dependencies(benchmarks ${name})
endfunction()

anycall_benchmark(bare_calls common)
anycall_benchmark(experiment walk getpid_program vector_close_program vector_open_program)
if(ANYCALL_TARX)
  anycall_benchmark(bare_unpack tarx_archive)
endif()

if(ANYCALL_TESTS AND ANYCALL_TARX AND NOT ANYCALL_SANITIZE)
  add_dependencies(tests benchmarks)
  add_test(NAME bench.run COMMAND ${PROJECT_SOURCE_DIR}/tests/bench_test.sh ${PROJECT_BINARY_DIR})
  set_tests_properties(bench.run PROPERTIES LABELS host TIMEOUT 300)
endif()
