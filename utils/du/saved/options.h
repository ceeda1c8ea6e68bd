// --export, --import and --since on the command line.
#pragma once

#include "common/cli/options.h"
#include "utils/du/settings.h"

namespace ac::du {

void add_saved_scan_options(Options& options, Settings& settings);

// Before the other options are settled. LIMITS_DEPTH is whether -s or -d was given.
void settle_saved_scans(Settings& settings, bool limits_depth);

}  // namespace ac::du
