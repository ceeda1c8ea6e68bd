#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ac::fs {

struct GitSetting {
    std::string key;  // "core.ignorecase", in small letters
    std::string value;
};

// The settings in a file of git-config(1), in order. One without a value is "true".
std::vector<GitSetting> parse_git_config(std::string_view text);

}  // namespace ac::fs
