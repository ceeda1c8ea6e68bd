// --files is also GNU's abbreviation of --files0-from. It is ours only in a command line that ranks
// entries, and in which it cannot name a list.
#pragma once

#include "common/cli/options.h"
#include "utils/du/settings.h"

namespace ac::du {

void add_files_option(Options& options, Settings& settings, std::span<char*> arguments);

// After parsing: `--files LIST`, with no other operand, is GNU's unless LIST is a directory.
void settle_files_option(Settings& settings, std::span<char*> arguments);

}  // namespace ac::du
