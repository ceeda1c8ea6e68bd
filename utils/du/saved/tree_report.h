#pragma once

#include "utils/du/report.h"
#include "utils/du/saved/baseline.h"

namespace ac::du {

// Gives REPORT the lines that a scan of the tree's files would, and finishes it. With a BASELINE,
// they say how large each entry was then, and -t goes by growth.
void report_tree(const Tree& tree, const Baseline* baseline, const Settings& settings,
                 Report& report);

Usage usage_in(const Totals& totals, const Settings& settings);

}  // namespace ac::du
