// A man page and shell completions, from a command's options.
#pragma once

#include "common/cli/options.h"

namespace ac {

std::string man_page(const About& about, const std::vector<Option>& options);

std::string bash_completion(const About& about, const std::vector<Option>& options);
std::string zsh_completion(const About& about, const std::vector<Option>& options);
std::string fish_completion(const About& about, const std::vector<Option>& options);

}  // namespace ac
