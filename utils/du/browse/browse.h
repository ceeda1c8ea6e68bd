#pragma once

#include "utils/du/settings.h"

namespace ac::du {

// Runs the browser until the user quits, and scans the operand meanwhile. With --import, nothing
// touches the scanned files. Returns false if anything could not be read or deleted.
bool browse(const Settings& settings);

}  // namespace ac::du
