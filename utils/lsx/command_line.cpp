// Long options are defined in the order in which GNU lists them when an abbreviation is ambiguous.
#include "utils/lsx/command_line.h"

#include <cerrno>

#include "common/cli/options.h"
#include "common/cli/run_options.h"
#include "utils/lsx/man_page.h"

namespace ac::lsx {
namespace {

constexpr About about = {
    .name = "lsx",
    .usage = "[OPTION]... [FILE]...",
    .summary = R"(List each FILE, or the current directory, exactly as GNU ls does.

  lsx -lR /usr
  lsx -lhS --dir-size=disk
  lsx --json | jq .name)",
    .details = R"(WHEN is always (the default), auto (on a terminal) or never.
SIZE is a number, a unit or both: K, M, G... are powers of 1024, and KB, MB, GB... of 1000.
The environment may set LS_COLORS, QUOTING_STYLE, TIME_STYLE, LS_BLOCK_SIZE, COLUMNS and TABSIZE.
Exit status is 0 if all went well, 1 after a minor problem such as an unreadable subdirectory,
and 2 after a serious one such as a missing FILE.
)",
    .manual = man_page_text,
};

enum class When { always, never, on_terminal };

constexpr Choice<When> whens[] = {
    {"always", When::always},    {"yes", When::always},      {"force", When::always},
    {"never", When::never},      {"no", When::never},        {"none", When::never},
    {"auto", When::on_terminal}, {"tty", When::on_terminal}, {"if-tty", When::on_terminal},
};
constexpr Choice<Format> formats[] = {
    {"verbose", Format::long_rows},
    {"long", Format::long_rows},
    {"commas", Format::commas},
    {"horizontal", Format::across},
    {"across", Format::across},
    {"vertical", Format::vertical},
    {"single-column", Format::single_column},
};
constexpr Choice<SortKey> sort_keys[] = {
    {"none", SortKey::none},       {"size", SortKey::size},           {"time", SortKey::time},
    {"version", SortKey::version}, {"extension", SortKey::extension}, {"name", SortKey::name},
    {"width", SortKey::width},
};
constexpr Choice<TimeKind> time_kinds[] = {
    {"atime", TimeKind::access},
    {"access", TimeKind::access},
    {"use", TimeKind::access},
    {"ctime", TimeKind::change},
    {"status", TimeKind::change},
    {"mtime", TimeKind::modification},
    {"modification", TimeKind::modification},
    {"birth", TimeKind::birth},
    {"creation", TimeKind::birth},
};
constexpr Choice<bool> size_kinds[] = {{"apparent", false}, {"disk", true}};
constexpr Choice<Indicators> indicator_styles[] = {
    {"none", Indicators::none},
    {"slash", Indicators::slash},
    {"file-type", Indicators::file_type},
    {"classify", Indicators::classify},
};

template <typename T, size_t size>
T chosen(const ParsedOption& given, const Choice<T> (&choices)[size]) {
    const Chosen<T> result = choose(given.option, given.value, choices);
    if (!result.value) throw BadChoice(result.error);
    return *result.value;
}

size_t parse_tab_size(std::string_view text) {
    const Parsed<uint64_t> size = parse_unsigned(text);
    if (size.ok() && size.value <= PTRDIFF_MAX) return size.value;
    const std::string message = "invalid tab size: " + quote_value(text);
    const bool too_large = size.ok() || size.status == NumberStatus::too_large;
    throw Error(too_large ? with_cause(message, EOVERFLOW) : message);
}

class Parser {
  public:
    explicit Parser(bool terminal) { settings_.terminal = terminal; }

    CommandLine parse(std::span<char*> arguments) {
        add_first_long_options();
        add_last_long_options();
        add_letters();
        add_run_options(options_, settings_.run);
        options_.flag("--json", "print each file as a JSON object, one a line", line_.json);
        add_size_options();
        settings_.operands = options_.parse(arguments);
        if (settings_.one_file_system && !settings_.directory_sizes) {
            throw UsageError("--one-file-system needs --dir-size");
        }
        apply_run_environment(settings_.run);
        return std::move(line_);
    }

  private:
    void add_size_options() {
        options_.optional_value(
            "--dir-size", "WORD",
            "show and sort a directory by the size of all that it holds: apparent (the default), "
            "or disk, which also shows each file's space on disk",
            [this](const ParsedOption& given) {
                settings_.directory_sizes = true;
                settings_.sizes_on_disk = given.value != nullptr && chosen(given, size_kinds);
            });
        options_.offer("apparent disk");
        options_.flag("--one-file-system", "with --dir-size, count nothing on other file systems",
                      settings_.one_file_system);
    }

    template <typename Target, typename Value>
    void sets(std::string_view names, std::string_view help, Target& target, Value value) {
        options_.flag(names, help, [&target, value] { target = value; });
    }

    template <typename Target, typename T, size_t size>
    void chooses(std::string_view names, std::string_view help, Target& target,
                 const Choice<T> (&choices)[size]) {
        options_.value(names, "WORD", help, [&target, &choices](const ParsedOption& given) {
            target = chosen(given, choices);
        });
    }

    void collects(std::string_view names, std::string_view help, std::vector<std::string>& all) {
        options_.value(names, "PATTERN", help,
                       [&all](const ParsedOption& given) { all.emplace_back(given.value); });
    }

    // A long format with one more effect.
    template <typename Target, typename Value>
    void long_and(std::string_view names, std::string_view help, Target& target, Value value) {
        options_.flag(names, help, [this, &target, value] {
            line_.format = Format::long_rows;
            target = value;
        });
    }

    bool applies(const ParsedOption& given) const {
        const When when = given.value != nullptr ? chosen(given, whens) : When::always;
        return when == When::always || (when == When::on_terminal && settings_.terminal);
    }

    void one_a_line() {
        if (line_.format != Format::long_rows) line_.format = Format::single_column;
    }

    void add_first_long_options() {
        sets("-a,--all", "list names that start with a dot too", settings_.hidden, Hidden::all);
        sets("-b,--escape", "write unprintable characters as C escapes", line_.quoting,
             QuotingStyle::escape);
        options_.flag("-d,--directory", "list directories themselves, not what they hold",
                      settings_.directories_as_files);
        options_.flag("-D,--dired", "like -l, with the offsets of names for Emacs", [this] {
            line_.format = Format::long_rows;
            settings_.hyperlinks = false;
            settings_.dired = true;
        });
        long_and("--full-time", "like -l --time-style=full-iso", line_.time_style, "full-iso");
        options_.flag("--group-directories-first", "put directories before other files",
                      settings_.order.directories_first);
        sets("-h,--human-readable", "show sizes as 1K, 234M or 2G", line_.unit,
             BlockSize::human_readable());
        options_.flag("-i,--inode", "show inode numbers", settings_.inode);
        options_.flag("-k,--kibibytes", "count blocks in KiB, whatever the environment says",
                      line_.kibibytes);
        long_and("-n,--numeric-uid-gid", "like -l, with owners and groups as numbers",
                 settings_.numeric_ids, true);
        sets("-G,--no-group", "leave the group out of the long format", settings_.group, false);
        sets("-q,--hide-control-chars", "write unprintable characters as ?",
             line_.hide_control_characters, true);
        options_.flag("-r,--reverse", "reverse the sort", settings_.order.reverse);
        options_.flag("-s,--size", "show the blocks that each file takes", settings_.blocks);
        options_.value("-w,--width", "COLS", "fit lines in COLS columns; 0 for no limit",
                       [this](const ParsedOption& given) {
                           line_.line_width = parse_line_width(given.value);
                           if (line_.line_width) return;
                           throw Error("invalid line width: " + quote_value(given.value));
                       });
        sets("-A,--almost-all", "like -a, without . and ..", settings_.hidden, Hidden::almost_all);
        options_.flag("-B,--ignore-backups", "leave out names that end with ~",
                      [this] { settings_.ignored.insert(settings_.ignored.end(), {"*~", ".*~"}); });
        options_.optional_value("-F,--classify", "WHEN", "follow names with one of */=@| by type",
                                [this](const ParsedOption& given) {
                                    if (applies(given)) settings_.indicators = Indicators::classify;
                                });
        sets("--file-type", "like -F, without *", settings_.indicators, Indicators::file_type);
        sets("--si", "like -h, in powers of 1000", line_.unit, BlockSize::si());
        sets("-H,--dereference-command-line", "follow symbolic links that are operands",
             line_.follow, Follow::operands);
        sets("--dereference-command-line-symlink-to-dir", "follow those that lead to directories",
             line_.follow, Follow::operands_to_directories);
    }

    void add_last_long_options() {
        collects("--hide", "like -I, unless -a or -A is given", line_.hide);
        collects("-I,--ignore", "leave out names that match the shell pattern", settings_.ignored);
        chooses("--indicator-style", "none, slash (-p), file-type or classify (-F)",
                settings_.indicators, indicator_styles);
        sets("-L,--dereference", "follow all symbolic links", line_.follow, Follow::always);
        sets("-N,--literal", "do not quote names", line_.quoting, QuotingStyle::literal);
        sets("-Q,--quote-name", "quote names as C strings", line_.quoting, QuotingStyle::c);
        chooses("--quoting-style",
                "literal, shell, shell-always, shell-escape, shell-escape-always, c, c-maybe, "
                "escape, locale or clocale",
                line_.quoting, quoting_styles);
        options_.flag("-R,--recursive", "list subdirectories too", settings_.recursive);
        chooses("--format", "long (-l), commas (-m), across (-x), vertical (-C) or single-column",
                line_.format, formats);
        sets("--show-control-chars", "write unprintable characters as they are",
             line_.hide_control_characters, false);
        chooses("--sort",
                "name, none (-U), size (-S), time (-t), version (-v), extension (-X) or "
                "width",
                line_.sort, sort_keys);
        options_.value(
            "-T,--tabsize", "COLS", "assume tab stops COLS apart; 0 for no tabs",
            [this](const ParsedOption& given) { line_.tab_size = parse_tab_size(given.value); });
        chooses("--time", "the time to show and sort by: mtime, atime (-u), ctime (-c) or birth",
                line_.time, time_kinds);
        options_.value("--time-style", "STYLE", "full-iso, long-iso, iso, locale or +FORMAT",
                       [this](const ParsedOption& given) { line_.time_style = given.value; });
        options_.flag("--zero", "end lines with NUL, and write names as they are", [this] {
            one_a_line();
            settings_.line_end = '\0';
            line_.hide_control_characters = false;
            line_.quoting = QuotingStyle::literal;
            line_.color = false;
        });
        options_.optional_value(
            "--color", "WHEN", "colour names as LS_COLORS says",
            [this](const ParsedOption& given) { line_.color = applies(given); });
        options_.optional_value(
            "--hyperlink", "WHEN", "make names links that a terminal can open",
            [this](const ParsedOption& given) { settings_.hyperlinks = applies(given); });
        options_.value("--block-size", "SIZE", "show sizes in units of SIZE",
                       [this](const ParsedOption& given) {
                           const auto [unit, status] = parse_block_size(given.value);
                           line_.unit = unit;
                           if (status == NumberStatus::ok) return;
                           throw Error(number_error(status, given.option, given.value));
                       });
        options_.flag("-Z,--context", "show security contexts", settings_.context);
        options_.flag("--author", "show the author in the long format", settings_.author);
    }

    void add_letters() {
        sets("-l", "use the long format", line_.format, Format::long_rows);
        long_and("-g", "like -l, without the owner", settings_.owner, false);
        long_and("-o", "like -l, without the group", settings_.group, false);
        options_.flag("-1", "list one file a line", [this] { one_a_line(); });
        sets("-C", "list down columns", line_.format, Format::vertical);
        sets("-x", "list across columns", line_.format, Format::across);
        sets("-m", "fill lines with names and commas", line_.format, Format::commas);
        sets("-p", "follow directories with /", settings_.indicators, Indicators::slash);
        sets("-c", "use the time of the last status change", line_.time, TimeKind::change);
        sets("-u", "use the time of the last access", line_.time, TimeKind::access);
        sets("-S", "sort by size, largest first", line_.sort, SortKey::size);
        sets("-t", "sort by time, newest first", line_.sort, SortKey::time);
        sets("-v", "sort numbers within names by their value", line_.sort, SortKey::version);
        sets("-X", "sort by extension", line_.sort, SortKey::extension);
        sets("-U", "do not sort", line_.sort, SortKey::none);
        options_.flag("-f", "like -a -U", [this] {
            settings_.hidden = Hidden::all;
            line_.sort = SortKey::none;
        });
    }

    Options options_{about};
    CommandLine line_;
    Settings& settings_ = line_.settings;
};

}  // namespace

CommandLine parse_command_line(std::span<char*> arguments, bool terminal) {
    return Parser(terminal).parse(arguments);
}

std::optional<size_t> parse_line_width(std::string_view text) {
    const Parsed<uint64_t> width = parse_unsigned(text);
    if (!width.ok() && width.status != NumberStatus::too_large) return std::nullopt;
    return width.value <= PTRDIFF_MAX ? width.value : 0;
}

}  // namespace ac::lsx
