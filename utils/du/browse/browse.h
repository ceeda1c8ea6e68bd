#pragma once

#include "utils/du/settings.h"
#include "utils/du/tree/tree.h"

namespace ac::du {

// Runs the browser until the user quits. An empty tree is filled from the operand meanwhile. Any
// other is taken for a saved scan, and nothing then touches the file system. Returns false if
// anything could not be read or deleted.
bool browse(const Settings& settings, Tree& tree);

}  // namespace ac::du
