// What the command line asks for.
#pragma once

#include <climits>
#include <span>

#include "common/run/mode.h"
#include "utils/findx/expression.h"

namespace ac::findx {

struct Settings {
    RunOptions run = {.may_be_small = true};
    std::vector<std::string_view> start_points;
    std::optional<std::string> start_points_file;
    Expression expression;
    timespec now{};

    fs::Follow follow = fs::Follow::never;
    unsigned min_depth = 0;
    unsigned max_depth = UINT_MAX;
    bool contents_first = false;
    bool one_file_system = false;
    bool gitignore = false;
    bool ignores_vanished = false;
};

// Opens the files that actions print to in SINKS. Throws Error or EarlyExit.
Settings parse_settings(std::span<char*> arguments, Sinks& sinks);

}  // namespace ac::findx
