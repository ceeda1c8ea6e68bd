#pragma once

#include <string_view>

namespace ac {

// Prints QUESTION on stderr as it is, and reads a line from stdin. Yes is a line that starts with y
// or Y.
bool ask_user(std::string_view question);

}  // namespace ac
