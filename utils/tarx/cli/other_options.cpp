#include "utils/tarx/cli/other_options.h"

#include "utils/tarx/cli/errors.h"

namespace ac::tarx {
namespace {

using Names = std::initializer_list<std::string_view>;

// Both of an option's names, as the user may have typed either.
std::string shown(std::string_view names) {
    const std::vector<std::string_view> parts = split_at_commas(names);
    std::string text(parts[0]);
    if (parts.size() > 1) text.append(" (").append(parts[1]).append(")");
    return text;
}

void add_ignored(Options& o) {
    for (const std::string_view names :
         Names{"-B,--read-full-records", "--check-device", "--no-check-device", "--restrict"}) {
        o.flag(names, "", [] {});
    }
    for (const std::string_view names : Names{"--rmt-command", "--rsh-command"}) {
        o.value(names, "", "", [](const ParsedOption&) {});
    }
}

void add_refused(Options& o) {
    for (const std::string_view names :
         Names{"-r,--append", "-u,--update", "-A,--catenate,--concatenate", "--delete"}) {
        o.flag(names, "", [names] {
            throw Unsupported(
                shown(names) +
                " is not supported: this tool changes no archive; use GNU tar for that");
        });
    }

    const auto refusal = [](std::string_view names) {
        return [names](const auto&...) { throw Unsupported(shown(names) + " is not supported"); };
    };
    for (const std::string_view names :
         Names{"-G,--incremental", "-M,--multi-volume", "-w,--interactive,--confirmation",
               "--show-defaults", "--show-omitted-dirs", "--show-snapshot-field-ranges",
               "--test-label"}) {
        o.flag(names, "", refusal(names));
    }
    for (const std::string_view names :
         Names{"-F,--info-script,--new-volume-script", "-g,--listed-incremental",
               "-L,--tape-length", "-V,--label", "--group-map", "--level", "--owner-map",
               "--program-name", "--volno-file"}) {
        o.value(names, "", "", refusal(names));
    }
}

}  // namespace

void add_other_options(Options& options) {
    add_ignored(options);
    add_refused(options);
}

}  // namespace ac::tarx
