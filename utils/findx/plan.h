// What the walk can do of an expression.
#pragma once

#include "utils/findx/settings.h"

namespace ac::findx {

// Its filter omits only entries for which the expression would do and say nothing. The others are
// evaluated from the first step.
fs::WalkOptions walk_options_for(const Settings& settings);

}  // namespace ac::findx
