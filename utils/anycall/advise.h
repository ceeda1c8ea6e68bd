#pragma once

#include <span>
#include <string>
#include <string_view>

namespace ac::admin {

// Runs the command under strace, and says what its hottest loops of system calls pay for their
// transitions: to the file OUTPUT, or to stderr if that is empty. GRAPH, unless empty, is a file
// for Graphviz. Returns the command's exit status. Throws Error.
int advise(std::span<const std::string_view> command, const std::string& output,
           const std::string& graph);

}  // namespace ac::admin
