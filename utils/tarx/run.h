#pragma once

#include "utils/tarx/cli/settings.h"

namespace ac::tarx {

// Lists or extracts the archive. Returns the exit status.
int run(const Settings& settings);

}  // namespace ac::tarx
