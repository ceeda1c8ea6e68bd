// From the words of an expression to its steps.
#pragma once

#include "common/cli/options.h"
#include "utils/findx/settings.h"

namespace ac::findx {

// Thrown for -help and -version, wherever they stand.
struct HelpWanted {
    std::string option;
};

// Sets the expression, and the settings that its options change. Throws Error.
void parse_expression(std::span<char*> words, Settings& settings, Sinks& sinks);

// For --help, the man page and completions.
void describe_primaries(Options& options);

}  // namespace ac::findx
