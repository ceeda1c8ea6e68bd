#pragma once

#include "common/cli/options.h"
#include "common/run/mode.h"

namespace ac {

// Adds --mode, --threads and --stats, which every tool has, as own options. Where the GNU tool
// has a --mode too, TAKE_GNU_MODE is offered each value first.
void add_run_options(Options& options, RunOptions& run,
                     const std::function<bool(std::string_view)>& take_gnu_mode = nullptr);

// After parsing: takes what the command line left open from ANYCALL_MODE and ANYCALL_THREADS.
void apply_run_environment(RunOptions& run);

}  // namespace ac
