#pragma once

#include "utils/lsx/settings.h"

namespace ac::lsx {

// Prints all that SETTINGS ask for, and returns the exit status.
int list(const Settings& settings);

}  // namespace ac::lsx
