#include "utils/magicgrep/settings.h"

#include <algorithm>
#include <limits>

#include "common/cli/run_options.h"
#include "common/format/quote.h"
#include "common/magic/arguments.h"
#include "common/magic/file_types.h"
#include "utils/magicgrep/man_page.h"

namespace ac::magicgrep {
namespace {

constexpr About about = {
    .name = "magicgrep",
    .usage = "[OPTION]... [FILE]...",
    .summary = R"(Print the paths of the files that hold one of the patterns.

  find . -type f | magicgrep --magic '#!/bin/sh'
  find . -type f -print0 | magicgrep -0 --type png,jpeg | xargs -0 ls -l
  magicgrep --interpreter sh,bash --gitignore .
  magicgrep --identify /usr/bin)",
    .details = R"(With no FILE, or where FILE is -, paths are read from standard input, one a line.
A FILE that is a directory stands for the regular files under it. Only regular files are
opened: any other FILE is an error, and any other path in the list does not match.
Exit status is 0 if a path was selected, 1 if none was, and 2 after any error.
)",
    .manual = man_page_text,
};

constexpr uint64_t max_offset = std::numeric_limits<int64_t>::max() - MAGIC_SPAN_BYTES;

std::string not_empty(const ParsedOption& given, std::string_view text) {
    if (text.empty()) throw UsageError("empty pattern in " + given.option);
    return std::string(text);
}

void add_pattern_options(Options& options, magic::Patterns& patterns) {
    options.value("--magic", "TEXT", "files that have TEXT at the offset",
                  [&](const ParsedOption& given) {
                      patterns.at_offset.push_back(not_empty(given, given.value));
                  });
    options.value("--hex", "BYTES", "the same in hexadecimal, as 7f454c46 or '7f 45 4c 46'",
                  [&](const ParsedOption& given) {
                      patterns.at_offset.push_back(not_empty(given, magic::parse_hex(given.value)));
                  });
    options.value("--offset", "N", "where every --magic and --hex is looked for (default: 0)",
                  [&](const ParsedOption& given) {
                      patterns.offset = number_in_range(given, 0, max_offset);
                  });

    static const std::string type_help = "files of these kinds: " + magic::type_names();
    options.value("--type", "NAME,...", type_help,
                  [&](const ParsedOption& given) { magic::add_types(given, patterns); });
    options.value("--interpreter", "NAME,...",
                  "scripts whose #! line runs one of these, directly or through env; a * at the "
                  "end stands for any ending",
                  [&](const ParsedOption& given) { magic::add_interpreters(given, patterns); });
}

void add_tree_options(Options& options, Settings& settings) {
    constexpr fs::MatchRules rules = {
        .recursive = false, .wildcards = true, .wildcards_match_slash = false};
    options.value("--exclude", "GLOB", "skip the files whose name, or end of path, matches",
                  [&settings, rules](const ParsedOption& given) {
                      settings.excluded_files.add(given.value, rules);
                  });
    options.value("--exclude-dir", "GLOB", "the same for directories",
                  [&settings, rules](const ParsedOption& given) {
                      const std::string_view glob = given.value;
                      settings.excluded_directories.add(
                          glob.substr(0, glob.find_last_not_of('/') + 1), rules);
                  });
    options.flag("--gitignore", "under a directory, skip .git and what git would ignore",
                 settings.gitignore);
    options.flag("--one-file-system", "enter no directory on another file system",
                 settings.one_file_system);
    options.value("--max-depth", "N", "go at most N levels below a directory",
                  [&](const ParsedOption& given) {
                      settings.max_depth =
                          static_cast<unsigned>(number_in_range(given, 0, UINT_MAX));
                  });
}

}  // namespace

Settings parse_settings(std::span<char*> arguments) {
    Settings settings;
    Options options(about);
    add_pattern_options(options, settings.patterns);
    options.flag("-0,--null", "paths end with NUL, in and out", [&] { settings.delimiter = '\0'; });
    options.flag("--devices", "read block devices too",
                 [&] { settings.opens = MAGIC_BLOCK_DEVICES_TOO; });
    options.flag("-v,--invert-match", "select the paths that do not match", settings.invert);
    options.flag("-c,--count", "print only how many paths were selected", settings.count);
    options.flag("-q,--quiet,--silent", "print nothing, and exit 0 at the first selected path",
                 settings.quiet);
    options.flag("-s,--no-messages", "say nothing of files that cannot be read",
                 settings.no_messages);
    options.value("--chunk", "N", "put at most N paths in one run (default: 512)",
                  [&](const ParsedOption& given) {
                      const uint64_t asked = number_in_range(given, 1, UINT32_MAX);
                      settings.chunk =
                          std::min<unsigned>(static_cast<unsigned>(asked), MAGIC_MAX_ITEMS);
                  });
    // So that they take no abbreviation away from the options above.
    options.own_options();
    options.flag("--identify", "say what each file is; without a pattern, select all",
                 settings.identify);
    options.flag("--json", "the same, as a JSON object a line",
                 [&] { settings.identify = settings.json = true; });
    add_tree_options(options, settings);
    add_run_options(options, settings.run);

    settings.operands = options.parse(arguments);
    apply_run_environment(settings.run);
    if (settings.patterns.empty() && (!settings.identify || settings.invert)) {
        throw UsageError("no pattern: give --magic, --hex, --type or --interpreter");
    }
    if (settings.operands.empty()) settings.operands.emplace_back("-");
    return settings;
}

}  // namespace ac::magicgrep
