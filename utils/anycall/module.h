// Puts the kernel module in and takes it out. Failures throw Error.
#pragma once

#include <string>

namespace ac::admin {

// With a remedy. Empty if there is one for the running kernel. Any user may ask.
std::string why_there_is_no_module();

// From PATH; if that is empty, the one built beside this command, or else the one modprobe knows.
void insert_module(const std::string& path);

// Waits for the references that dropped programs and closed devices hold for a moment longer.
void remove_module();

}  // namespace ac::admin
