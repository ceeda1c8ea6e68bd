#pragma once

#include "common/cli/options.h"
#include "common/run/mode.h"

namespace ac {

// Adds --mode, --threads and --stats, which every tool has, as own options. Where the GNU tool
// has a --mode too, the values that IS_GNU_MODE knows are ignored.
void add_run_options(Options& options, RunOptions& run,
                     bool (*is_gnu_mode)(std::string_view) = nullptr);

// After parsing: takes what the command line left open from ANYCALL_MODE and ANYCALL_THREADS.
void apply_run_environment(RunOptions& run);

}  // namespace ac
