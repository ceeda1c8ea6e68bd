// Patterns from a command line. Each value is a list with commas. Both throw UsageError.
#pragma once

#include "common/cli/options.h"
#include "common/magic/patterns.h"

namespace ac::magic {

void add_types(const ParsedOption& given, Patterns& patterns);
void add_interpreters(const ParsedOption& given, Patterns& patterns);

}  // namespace ac::magic
