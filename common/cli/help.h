#pragma once

#include "common/cli/options.h"

namespace ac {

// The text of --help.
std::string help_text(const About& about, const std::vector<Option>& options);

}  // namespace ac
