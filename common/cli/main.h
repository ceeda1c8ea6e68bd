// How every tool starts and ends.
#pragma once

#include <span>

namespace ac {

// Sets up the process and runs BODY. An exception becomes a diagnostic and FAILURE_STATUS.
int run_main(int argc, char** argv, int failure_status, int (*body)(std::span<char*>));

// Makes the hint after a usage error name --usage beside --help.
void mention_usage_option();

// Prints the diagnostic for the exception that is being handled.
void report_exception();

// Reports the exception that is being handled and ends the process, from any thread. Nothing is
// unwound, because other threads may be blocked on input that never comes.
[[noreturn]] void die_of_exception();

// Makes a closed pipe end the tool quietly, even if the parent ignores or blocks SIGPIPE.
void die_quietly_on_closed_pipe();

}  // namespace ac
