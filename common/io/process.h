// Running other programs.
#pragma once

#include <sys/types.h>

#include <span>
#include <string>

namespace ac {

// Descriptors that the child takes in place of ours.
struct ChildSetup {
    int input = -1;
    int output = -1;
    int directory = -1;
};

// Starts WORDS, by $PATH. Returns the child, or the negative errno of its fork or its exec.
pid_t spawn(std::span<const std::string> words, const ChildSetup& setup);
pid_t spawn(char* const* argv, const ChildSetup& setup);
pid_t spawn_shell(const std::string& command, const ChildSetup& setup);

// Returns a status as wait gives it, or a negative errno.
int wait_for(pid_t child);

}  // namespace ac
