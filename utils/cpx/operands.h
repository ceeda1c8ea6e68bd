#pragma once

#include "utils/cpx/settings.h"

namespace ac::cpx {

// Returns whether all went well.
bool copy_operands(Settings settings);

}  // namespace ac::cpx
