#pragma once

#include "utils/du/settings.h"

namespace ac::du {

// Walks the operands and prints the report. Returns false if anything could not be read.
bool measure(const Settings& settings);

}  // namespace ac::du
