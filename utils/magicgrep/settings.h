// magicgrep's command line.
#pragma once

#include <span>
#include <vector>

#include "common/run/mode.h"
#include "utils/magicgrep/patterns.h"

namespace ac::magicgrep {

struct Settings {
    Patterns patterns;
    std::vector<std::string_view> operands;
    magic_opens opens = MAGIC_REGULAR_FILES;
    char delimiter = '\n';
    bool invert = false;
    bool count = false;
    bool quiet = false;
    bool no_messages = false;
    // Large enough that a job's own cost vanishes, small enough to share 5,000 files well.
    unsigned chunk = 512;
    RunOptions run;
};

Settings parse_settings(std::span<char*> arguments);

}  // namespace ac::magicgrep
