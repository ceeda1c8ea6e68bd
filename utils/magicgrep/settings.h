// magicgrep's command line.
#pragma once

#include <climits>
#include <span>
#include <vector>

#include "common/fs/glob_set.h"
#include "common/magic/patterns.h"
#include "common/run/mode.h"

namespace ac::magicgrep {

struct Settings {
    magic::Patterns patterns;
    std::vector<std::string_view> operands;
    fs::GlobSet excluded_files;
    fs::GlobSet excluded_directories;
    bool gitignore = false;
    bool one_file_system = false;
    unsigned max_depth = UINT_MAX;
    bool identify = false;
    bool json = false;
    magic_opens opens = MAGIC_REGULAR_FILES;
    char delimiter = '\n';
    bool invert = false;
    bool count = false;
    bool quiet = false;
    bool no_messages = false;
    // Large enough that a run's own cost vanishes, small enough to share 5,000 files well.
    unsigned chunk = 512;
    RunOptions run;
};

Settings parse_settings(std::span<char*> arguments);

}  // namespace ac::magicgrep
