add_subdirectory(format)
add_subdirectory(fs)
add_subdirectory(magic)

add_library(common STATIC
  cli/completion.cpp cli/help.cpp cli/locale.cpp cli/main.cpp cli/manual.cpp cli/options.cpp
  cli/run_options.cpp
  io/canonical_path.cpp
  io/descriptors.cpp io/diagnostics.cpp io/live_line.cpp io/output.cpp io/record_reader.cpp
  io/directory_names.cpp io/process.cpp io/prompt.cpp io/terminal.cpp
  run/thread_pool.cpp run/descriptor_budget.cpp run/engine.cpp run/mode.cpp run/quota.cpp run/ring.cpp
  run/job.cpp run/thread_limits.cpp run/threads.cpp)
target_link_libraries(common PUBLIC anycall::anycall format fmt_library Threads::Threads
                      ${URING_LIBRARY} PRIVATE CLI11::CLI11)
set_source_files_properties(cli/options.cpp PROPERTIES
                            COMPILE_DEFINITIONS ANYCALL_VERSION="${PROJECT_VERSION}")

anycall_test(common_test HOST LIBRARIES common
  SOURCES cli/options_test.cpp io/record_reader_test.cpp run/descriptor_budget_test.cpp run/ordered_queue_test.cpp run/mode_test.cpp
          run/quota_test.cpp)
