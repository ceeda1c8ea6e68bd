#pragma once

#include <span>
#include <string>
#include <string_view>

namespace ac::admin {

// Runs the command, and writes its kernel calls to the file OUTPUT, or to stderr if that is empty.
// Returns the command's exit status, as a shell would give it. Throws Error.
int trace(std::span<const std::string_view> command, const std::string& output);

}  // namespace ac::admin
