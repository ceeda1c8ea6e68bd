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
anycall_benchmark(cpu_time)
anycall_benchmark(experiment walk getpid_program vector_close_program vector_open_program)
anycall_benchmark(paper_search magicgrep_core)
anycall_benchmark(until_shown common vterm)
anycall_benchmark(without_openat2 common)
target_sources(without_openat2 PRIVATE ${PROJECT_SOURCE_DIR}/tests/support/sandbox.cpp)
if(ANYCALL_TARX)
  anycall_benchmark(bare_unpack tarx_archive)
endif()

add_library(serial_share MODULE EXCLUDE_FROM_ALL programs/serial_share.cpp)
target_link_libraries(serial_share PRIVATE ${CMAKE_DL_LIBS})
# Loading libstdc++ would count as serial time.
target_compile_options(serial_share PRIVATE -fno-exceptions)
target_link_options(serial_share PRIVATE LINKER:--as-needed)
add_dependencies(benchmarks serial_share)

if(ANYCALL_TESTS AND ANYCALL_TARX AND NOT ANYCALL_SANITIZE)
  add_dependencies(tests benchmarks)
  add_test(NAME bench.run COMMAND ${PROJECT_SOURCE_DIR}/tests/bench_test.sh ${PROJECT_BINARY_DIR})
  set_tests_properties(bench.run PROPERTIES LABELS host TIMEOUT 300)
endif()
