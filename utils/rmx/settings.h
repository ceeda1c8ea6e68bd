// rmx's command line.
#pragma once

#include <span>
#include <vector>

#include "common/run/mode.h"

namespace ac::rmx {

enum class Prompt { never, if_write_protected, always };

struct Settings {
    std::vector<std::string_view> operands;
    bool recursive = false;
    bool empty_directories = false;
    bool one_file_system = false;
    bool preserve_root = true;
    bool preserve_mount_points = false;  // among the operands
    bool ignore_missing = false;
    Prompt prompt = Prompt::if_write_protected;
    bool prompt_once = false;
    bool verbose = false;
    bool progress = false;
    RunOptions run;
};

Settings parse_settings(std::span<char*> arguments);

}  // namespace ac::rmx
