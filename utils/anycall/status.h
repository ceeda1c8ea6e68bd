#pragma once

#include <string>

namespace ac::admin {

// The module's state, and the mode that each tool's auto takes for this caller, with the reasons.
std::string status_text();

// A table of what each registered program has done since the module was loaded.
std::string stats_text();

}  // namespace ac::admin
