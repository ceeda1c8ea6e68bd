#pragma once

#include "utils/magicgrep/settings.h"

namespace ac::magicgrep {

constexpr int exit_selected = 0;
constexpr int exit_none = 1;
constexpr int exit_trouble = 2;

// Does what the settings say, and returns the exit status.
int search(const Settings& settings);

}  // namespace ac::magicgrep
