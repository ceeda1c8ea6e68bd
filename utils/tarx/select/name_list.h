// What the name options come to, once they have been applied in order and their files read.
#pragma once

#include <span>

#include "common/fs/glob_set.h"
#include "utils/tarx/messages.h"
#include "utils/tarx/select/name_options.h"

namespace ac::tarx {

struct NameList {
    struct Name {
        std::string text;
        fs::MatchRules rules;
        // How many of each came before it.
        size_t directories;
        size_t excludes;
        size_t directory_options;
    };

    std::vector<Name> names;
    std::vector<std::string> directories;
    fs::GlobSet excluded;
    std::vector<NameArgument> directory_options;  // tags and ignore files
    bool wildcards_chosen = false;                // by --wildcards or --no-wildcards
};

// Throws Error if a file cannot be read.
NameList read_name_list(std::span<const NameArgument> arguments, Messages& messages);

// For -c, where an option after the last name bears on nothing: that is an error.
void report_trailing_options(std::span<const NameArgument> arguments, Messages& messages);

// NAME without slashes at its end, though "/" stays.
inline std::string_view without_final_slashes(std::string_view name) {
    while (name.size() > 1 && name.back() == '/') name.remove_suffix(1);
    return name;
}

}  // namespace ac::tarx
