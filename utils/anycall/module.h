// Puts the kernel module in and takes it out. Failures throw Error.
#pragma once

#include <optional>
#include <string>

#include "common/run/mode.h"

namespace ac::admin {

// Nothing if there is one for the running kernel. Any user may ask.
std::optional<Obstacle> why_there_is_no_module();

// From PATH; if that is empty, the one built beside this command, or else the installed one, as
// modprobe would load it.
void insert_module(const std::string& path);

// Waits for the references that dropped programs and closed devices hold for a moment longer.
void remove_module();

}  // namespace ac::admin
