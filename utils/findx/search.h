#pragma once

#include "utils/findx/settings.h"

namespace ac::findx {

// Walks the start points and applies the expression. SINKS learns of failures.
void search(const Settings& settings, Sinks& sinks);

}  // namespace ac::findx
