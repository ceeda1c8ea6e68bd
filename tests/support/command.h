// Runs a program as a user would, and collects what it printed.
#pragma once

#include <sys/types.h>

#include <functional>
#include <ostream>
#include <string>
#include <vector>

namespace ac::test {

using Strings = std::vector<std::string>;

// The user and group that tests take when they must not be root.
constexpr uid_t nobody = 65534;

struct Command {
    Strings argv;                   // argv[0] is looked up in PATH
    std::string input;              // standard input, as a regular file
    std::string directory;          // where it runs; empty for here
    Strings environment;            // NAME=VALUE, over a minimal one with LC_ALL=C and TZ=UTC0
    bool unprivileged = false;      // run as `nobody` if the test is root
    std::string called_as;          // replaces argv[0] once the program is found
    std::function<void()> prepare;  // runs in the child just before exec
};

struct Result {
    int status = 0;  // the exit status, or 128 plus the signal
    std::string out;
    std::string err;

    bool operator==(const Result&) const = default;
};

std::ostream& operator<<(std::ostream& stream, const Result& result);

Result run(const Command& command);

// Starts the command on the given descriptors. It dies after two minutes, so a hang fails a test.
pid_t spawn(const Command& command, int in, int out, int err);
// Waits for a child, and returns its status as in Result.
int finish(pid_t child);

// Becomes `nobody` for good, if the caller is root.
void drop_privileges();

// Everything up to the end of a file or pipe.
std::string read_all(int fd);
std::string read_file(const std::string& path);

// The path of one of our commands in the build, or in the one that ANYCALL_TEST_SANITIZED names.
std::string tool(const std::string& name);
bool tools_are_sanitized();

Strings operator+(Strings head, const Strings& tail);

}  // namespace ac::test
