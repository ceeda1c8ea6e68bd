// Counts a command's system calls with strace, which owes nothing to the tools' own counters.
#pragma once

#include <map>
#include <string>

#include "tests/support/command.h"

namespace ac::test {

struct SystemCallCount {
    Result result;
    int total = 0;  // in all threads and children, from the execve on
    std::map<std::string, int> by_name;
};

// argv[0] must be a path. PRODUCER is a shell command whose output is piped in, in place of the
// command's input; its own calls are not counted. Ask for the anycall mode by name, since auto
// steps aside for a tracer.
SystemCallCount count_system_calls(Command command, const std::string& producer = "");

}  // namespace ac::test
