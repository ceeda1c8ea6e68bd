#pragma once

#include "common/cli/options.h"

namespace ac::tarx {

// Adds the rest of GNU tar's options, which --help leaves out: those that mean nothing to a reader
// of archives, and those that we refuse. With all of them known, abbreviations are GNU's.
void add_other_options(Options& options);

}  // namespace ac::tarx
