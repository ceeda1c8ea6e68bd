// A run with --export, --import or --since, which keeps the whole scan in memory.
#pragma once

#include <memory>

#include "utils/du/saved/baseline.h"
#include "utils/du/settings.h"

namespace ac::du {

// What the files of --import and --since hold. Throws Error.
struct SavedScans {
    explicit SavedScans(const Settings& settings);

    Tree tree;      // empty without --import
    ScanInfo info;  // of the tree, also if it is still to be scanned
    std::unique_ptr<const Baseline> baseline;
};

// Without --browse. Returns whether all could be read.
bool run_with_saved_scans(const Settings& settings);

}  // namespace ac::du
