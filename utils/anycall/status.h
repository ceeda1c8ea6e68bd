#pragma once

#include <string>

namespace ac::admin {

// The module's state, and the mode that each tool's auto takes for this caller, with the reasons.
std::string status_text();

}  // namespace ac::admin
