#pragma once

#include "common/cli/options.h"

namespace ac {

// What follows an option's names, such as "=SIZE".
std::string value_text(const Option& option);

// The text of --help.
std::string help_text(const About& about, const std::vector<Option>& options);

// Only the names and values of the options.
std::string usage_text(const std::vector<Option>& options);

}  // namespace ac
