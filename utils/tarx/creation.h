#pragma once

#include "utils/tarx/cli/settings.h"

namespace ac::tarx {

// -c. Returns the exit status.
int create_archive(const Settings& settings);

}  // namespace ac::tarx
