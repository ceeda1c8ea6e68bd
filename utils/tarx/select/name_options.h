// The options that bear on the names after them. They may stand in a -T file too.
#pragma once

#include <string>
#include <vector>

namespace ac {
class Options;
}

namespace ac::tarx {

struct NameArgument {
    enum class Type {
        name,
        directory,
        files_from,
        exclude,
        exclude_from,
        exclude_vcs,
        exclude_backups,
        // For -c. A tag without a value is that of a cache.
        tag,
        tag_under,
        tag_all,
        ignore_file,
        vcs_ignores,
        // Switches, which `on` sets.
        anchored,
        ignore_case,
        null,
        recursion,
        unquote,
        verbatim,
        wildcards,
        wildcards_match_slash,
    };

    Type type;
    std::string value;
    bool on = true;
    std::string option;  // as it is spelled in messages
};

// Makes OPTIONS append these options, and the operands, to ARGUMENTS.
void add_name_options(Options& options, std::vector<NameArgument>& arguments);

}  // namespace ac::tarx
