#pragma once

#include "utils/rmx/settings.h"

namespace ac::rmx {

// Returns false if anything went wrong.
bool remove_operands(const Settings& settings);

}  // namespace ac::rmx
