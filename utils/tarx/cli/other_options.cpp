#include "utils/tarx/cli/other_options.h"

#include <algorithm>

#include "common/format/choice.h"
#include "common/format/quote.h"
#include "common/io/diagnostics.h"
#include "utils/tarx/cli/values.h"

namespace ac::tarx {
namespace {

using Names = std::initializer_list<std::string_view>;

constexpr std::string_view formats[] = {"v7", "oldgnu", "ustar", "gnu", "pax", "posix"};
constexpr Choice<int> sort_orders[] = {{"none", 0}, {"name", 1}, {"inode", 2}};
constexpr Choice<int> hole_detections[] = {{"raw", 0}, {"seek", 1}};
constexpr Choice<int> atime_methods[] = {{"replace", 0}, {"system", 1}};

template <size_t size>
Options::Apply one_of(const Choice<int> (&choices)[size]) {
    return [&choices](const ParsedOption& given) {
        if (given.value == nullptr) return;
        const Chosen<int> chosen = choose(given.option, given.value, choices);
        if (!chosen.value) throw UsageError(chosen.error);
    };
}

// Both of an option's names, as the user may have typed either.
std::string shown(std::string_view names) {
    const std::vector<std::string_view> parts = split_at_commas(names);
    std::string text(parts[0]);
    if (parts.size() > 1) text.append(" (").append(parts[1]).append(")");
    return text;
}

void add_ignored(Options& o) {
    for (const std::string_view names :
         Names{"-a,--auto-compress", "--no-auto-compress", "-B,--read-full-records", "-S,--sparse",
               "-l,--check-links", "--check-device", "--no-check-device", "--clamp-mtime",
               "--hard-dereference", "--ignore-command-error", "--no-ignore-command-error",
               "--ignore-failed-read", "--old-archive,--portability", "--one-file-system",
               "--posix", "--remove-files", "--restrict"}) {
        o.flag(names, "", [] {});
    }
    for (const std::string_view names : Names{"--group", "--owner", "--mtime", "--sparse-version",
                                              "--rmt-command", "--rsh-command"}) {
        o.value(names, "", "", [](const ParsedOption&) {});
    }
    o.value("-H,--format", "", "", [](const ParsedOption& given) {
        if (std::ranges::count(formats, given.value) > 0) return;
        throw UsageError(quote_if_needed(given.value) + ": Invalid archive format");
    });
    o.value("--sort", "", "", one_of(sort_orders));
    o.value("--hole-detection", "", "", one_of(hole_detections));
    o.optional_value("--atime-preserve", "", "", one_of(atime_methods));
    // Spelled in full it is ours, and takes these values too.
    o.value("--mode", "", "", [](const ParsedOption& given) {
        if (!is_chmod_mode(given.value)) throw Error("Invalid mode given on option");
    });
}

void add_refused(Options& o) {
    for (const std::string_view names : Names{"-c,--create", "-r,--append", "-u,--update",
                                              "-A,--catenate,--concatenate", "--delete"}) {
        o.flag(names, "", [names] {
            throw UsageError(shown(names) +
                             " is not supported: this tool only lists and extracts archives; use "
                             "GNU tar to create or change one");
        });
    }

    const auto refusal = [](std::string_view names) {
        return [names](const auto&...) { throw UsageError(shown(names) + " is not supported"); };
    };
    for (const std::string_view names :
         Names{"-G,--incremental", "-M,--multi-volume", "-R,--block-number", "-W,--verify",
               "-s,--preserve-order,--same-order", "-w,--interactive,--confirmation",
               "--show-defaults", "--show-omitted-dirs", "--show-snapshot-field-ranges",
               "--test-label", "--usage"}) {
        o.flag(names, "", refusal(names));
    }
    for (const std::string_view names :
         Names{"-F,--info-script,--new-volume-script", "-g,--listed-incremental",
               "-K,--starting-file", "-L,--tape-length", "-N,--newer,--after-date", "-V,--label",
               "--group-map", "--index-file", "--level", "--newer-mtime", "--owner-map",
               "--pax-option", "--program-name", "--suffix", "--to-command", "--volno-file"}) {
        o.value(names, "", "", refusal(names));
    }
    o.optional_value("--backup", "", "", refusal("--backup"));
}

}  // namespace

void add_other_options(Options& options) {
    add_ignored(options);
    add_refused(options);
}

}  // namespace ac::tarx
