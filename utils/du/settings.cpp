#include "utils/du/settings.h"

#include "common/cli/run_options.h"
#include "common/format/choice.h"
#include "common/format/quote.h"
#include "common/io/descriptors.h"
#include "utils/du/man_page.h"
#include "utils/du/saved/options.h"
#include "utils/du/top/files_option.h"

namespace ac::du {
namespace {

constexpr About about = {
    .name = "du-ac",
    .usage = "[OPTION]... [FILE]...",
    .summary = R"(Add up the space that each FILE takes, with all that is under it, as GNU du does.

  du-ac -sh ~/src
  du-ac -xh -d1 / | sort -h
  du-ac --top /var
  du-ac --browse -x /)",
    .details =
        R"(SIZE is a number with an optional unit: K, M, G... or KiB, MiB... for powers of 1024, and
KB, MB... for powers of 1000. The default unit comes from DU_BLOCK_SIZE, BLOCK_SIZE or BLOCKSIZE;
without those it is 1024, or 512 under POSIXLY_CORRECT. TIME_STYLE is the default --time-style.
Exit status is 0, or 1 if anything could not be read.
)",
    .manual = man_page_text,
};

constexpr size_t max_top = 1'000'000;

constexpr Choice<uint32_t> times[] = {{"atime", STATX_ATIME},
                                      {"access", STATX_ATIME},
                                      {"use", STATX_ATIME},
                                      {"ctime", STATX_CTIME},
                                      {"status", STATX_CTIME}};

constexpr Choice<int> time_styles[] = {{"full-iso", 0}, {"long-iso", 1}, {"iso", 2}};
constexpr const char* time_style_formats[] = {"%Y-%m-%d %H:%M:%S.%N %z", "%Y-%m-%d %H:%M",
                                              "%Y-%m-%d"};
constexpr std::string_view time_style_listing =
    "  - full-iso\n  - long-iso\n  - iso\n  - +FORMAT (e.g., +%H:%M) for a 'date'-style format";

// The variable is shared with ls, so its spellings for ls are tolerated.
std::string_view time_style_from_environment() {
    const char* variable = getenv("TIME_STYLE");
    std::string_view style = variable != nullptr ? variable : "locale";
    if (style == "locale") return "long-iso";
    if (style.starts_with('+')) return style.substr(0, style.find('\n'));
    while (style.starts_with("posix-")) style.remove_prefix(6);
    return style;
}

std::string time_format_for(std::string_view style) {
    if (style.starts_with('+')) return std::string(style.substr(1));
    const Chosen<int> chosen = choose("time style", style, time_styles, time_style_listing);
    if (!chosen.value) throw UsageError(chosen.error);
    return time_style_formats[*chosen.value];
}

// Collects the options, some of which mean something only together.
class Parser {
  public:
    Settings parse(std::span<char*> arguments) {
        options_.report_all_errors();
        add_gnu_options();
        add_own_options(arguments);
        settings_.operands = options_.parse(arguments);
        settle_files_option(settings_, arguments);
        settle_saved_scans(settings_, summarize_ || max_depth_);
        settle_browser();
        settle_depth();
        settle_format();
        settle_operands();
        apply_run_environment(settings_.run);
        return std::move(settings_);
    }

  private:
    void add_gnu_options();
    void add_own_options(std::span<char*> arguments);
    void set_block_size(const ParsedOption& given);
    void set_max_depth(const ParsedOption& given);
    void set_threshold(const ParsedOption& given);
    void set_time(const ParsedOption& given);
    void exclude_from(const ParsedOption& given);
    void settle_browser();
    void settle_depth();
    void settle_format();
    void settle_operands();

    Options options_{about};
    Settings settings_;
    std::optional<BlockSize> unit_;
    std::optional<int64_t> max_depth_;
    std::optional<std::string_view> time_style_;
    bool summarize_ = false;
};

// In the order in which GNU lists them when an abbreviation is ambiguous.
void Parser::add_gnu_options() {
    Options& o = options_;
    Settings& s = settings_;
    const auto calling = [this](void (Parser::*handler)(const ParsedOption&)) {
        return [this, handler](const ParsedOption& given) { (this->*handler)(given); };
    };
    const auto unit = [this](BlockSize size) { return [this, size] { unit_ = size; }; };
    const auto follow = [&s](Follow what) { return [&s, what] { s.follow = what; }; };

    o.flag("-a,--all", "show files too, not only directories", s.all);
    o.flag("-A,--apparent-size", "count the files' lengths instead of their space on disk",
           s.apparent_size);
    o.value("-B,--block-size", "SIZE", "show sizes in this unit", calling(&Parser::set_block_size));
    o.flag("-b,--bytes", "the same as -A -B1", [this] {
        settings_.apparent_size = true;
        unit_ = BlockSize{1};
    });
    o.flag("-l,--count-links", "count a file once for each of its hard links", s.count_links);
    o.flag("-L,--dereference", "follow every symbolic link", follow(Follow::always));
    o.flag("-D,-H,--dereference-args", "follow symbolic links that are operands",
           follow(Follow::operands));
    o.value("--exclude", "PATTERN", "leave out what matches this shell pattern",
            [&s](const ParsedOption& given) { s.excluded.add(given.value); });
    o.value("-X,--exclude-from", "FILE", "take such patterns from FILE, one a line",
            calling(&Parser::exclude_from));
    o.value("--files0-from", "FILE", "take the operands from FILE, each ended by NUL; - is stdin",
            [&s](const ParsedOption& given) { s.files_from = given.value; });
    o.flag("-h,--human-readable", "show sizes such as 1.5K and 23G",
           unit(BlockSize::human_readable()));
    o.flag("--inodes", "count inodes instead of space", s.inodes);
    o.flag("--si", "like -h, in powers of 1000", unit(BlockSize::si()));
    o.flag("-k", "the same as -B1K", unit(BlockSize{1 << 10}));
    o.flag("-m", "the same as -B1M", unit(BlockSize{1 << 20}));
    o.value("-d,--max-depth", "N", "show nothing more than N levels below an operand",
            calling(&Parser::set_max_depth));
    o.flag("-0,--null", "end each line with NUL", [&s] { s.line_end = '\0'; });
    o.flag("-P,--no-dereference", "follow no symbolic link (the default)", follow(Follow::never));
    o.flag("-x,--one-file-system", "leave out what lies on another file system than its operand",
           s.one_file_system);
    o.flag("-S,--separate-dirs", "leave subdirectories out of a directory's size",
           s.separate_directories);
    o.flag("-s,--summarize", "show only the operands", summarize_);
    o.flag("-c,--total", "end with a grand total", s.total);
    o.value("-t,--threshold", "SIZE", "hide what is smaller than SIZE, or larger than -SIZE",
            calling(&Parser::set_threshold));
    o.optional_value("--time", "WORD",
                     "show the latest modification under each entry, or the latest atime (access, "
                     "use) or ctime (status)",
                     calling(&Parser::set_time));
    o.value("--time-style", "STYLE", "full-iso, long-iso, iso, or +FORMAT as for date",
            [this](const ParsedOption& given) { time_style_ = given.value; });
}

void Parser::add_own_options(std::span<char*> arguments) {
    options_.own_options();
    options_.optional_value(
        "--top", "N", "draw the N largest entries as a tree (default: as many as fit the screen)",
        [this](const ParsedOption& given) {
            settings_.top = given.value != nullptr ? number_in_range(given, 1, max_top) : 0;
        });
    add_files_option(options_, settings_, arguments);
    options_.flag("--browse", "explore one directory on the full screen, and delete from it",
                  settings_.browse);
    options_.flag("--read-only", "with --browse, allow no deleting and no shell",
                  settings_.read_only);
    add_saved_scan_options(options_, settings_);
    options_.flag("--json", "print a JSON object for each line", settings_.json);
    options_.flag("--progress", "keep a live count on stderr", settings_.progress);
    add_run_options(options_, settings_.run);
}

void Parser::set_block_size(const ParsedOption& given) {
    const Parsed<BlockSize> unit = parse_block_size(given.value);
    if (!unit.ok()) throw Error(number_error(unit.status, given.option, given.value));
    unit_ = unit.value;
}

void Parser::set_max_depth(const ParsedOption& given) {
    const Parsed<int64_t> depth = parse_signed(given.value);
    if (!depth.ok()) return options_.refuse("invalid maximum depth " + quote_value(given.value));
    max_depth_ = depth.value;
}

void Parser::set_threshold(const ParsedOption& given) {
    const Parsed<int64_t> size = parse_signed(given.value, threshold_letters);
    if (!size.ok()) throw Error(number_error(size.status, given.option, given.value));
    if (size.value == 0 && given.value[0] == '-') throw Error("invalid --threshold argument '-0'");
    settings_.threshold = size.value;
}

void Parser::set_time(const ParsedOption& given) {
    settings_.time = STATX_MTIME;
    if (given.value == nullptr) return;
    const Chosen<uint32_t> chosen = choose("--time", given.value, times);
    if (!chosen.value) throw UsageError(chosen.error);
    settings_.time = chosen.value;
}

void Parser::exclude_from(const ParsedOption& given) {
    std::string lines;
    const int error = read_named(given.value, lines);
    if (error != 0) options_.refuse(with_cause(quote_if_needed(given.value), error));
    settings_.excluded.add_lines(lines);
}

void Parser::settle_browser() {
    Settings& s = settings_;
    if (s.read_only && !s.browse) throw UsageError("--read-only goes only with --browse");
    if (!s.browse) return;
    refuse_with("--browse", {{summarize_, "--summarize"},
                             {max_depth_.has_value(), "--max-depth"},
                             {s.total, "--total"},
                             {s.threshold != 0, "--threshold"},
                             {s.separate_directories, "--separate-dirs"},
                             {s.time.has_value(), "--time"},
                             {s.line_end == '\0', "--null"},
                             {s.files_from.has_value(), "--files0-from"},
                             {s.top.has_value(), "--top"},
                             {s.json, "--json"},
                             {s.only_files, "--files"},
                             {s.progress, "--progress"}});
    if (s.operands.size() > 1) {
        throw UsageError("extra operand " + quote_value(s.operands[1]) +
                         "\n--browse takes one directory");
    }
    if (s.follow == Follow::never) s.follow = Follow::operands;
    if (!unit_) unit_ = BlockSize::human_readable();
}

void Parser::settle_depth() {
    if (summarize_ && settings_.all) throw UsageError("cannot both summarize and show all entries");
    if (summarize_ && max_depth_) {
        if (*max_depth_ != 0) {
            throw UsageError("warning: summarizing conflicts with --max-depth=" +
                             std::to_string(*max_depth_));
        }
        warn("warning: summarizing is the same as using --max-depth=0");
    }
    settings_.max_depth = summarize_ ? 0 : max_depth_.value_or(settings_.max_depth);
    if (settings_.top) settings_.all = true;
}

void Parser::settle_format() {
    if (settings_.line_end == '\0' && (settings_.top || settings_.json)) {
        throw UsageError("--null does not go with --top or --json, which escape newlines in names");
    }
    settings_.unit = unit_           ? *unit_
                     : settings_.top ? BlockSize::human_readable()
                                     : block_size_from_environment("DU_BLOCK_SIZE");
    if (settings_.inodes && !settings_.browse) {
        if (settings_.apparent_size) {
            warn("warning: options --apparent-size and -b are ineffective with --inodes");
        }
        settings_.unit = settings_.unit.for_counts();
    }
    if (settings_.time) {
        settings_.time_format =
            time_format_for(time_style_ ? *time_style_ : time_style_from_environment());
    }
}

void Parser::settle_operands() {
    if (settings_.files_from && !settings_.operands.empty()) {
        throw UsageError("extra operand " + quote_value(settings_.operands[0]) +
                         "\nfile operands cannot be combined with --files0-from");
    }
    if (!settings_.files_from && settings_.operands.empty()) settings_.operands.emplace_back(".");
}

}  // namespace

void refuse_with(std::string_view ours,
                 std::initializer_list<std::pair<bool, std::string_view>> conflicts) {
    for (const auto& [given, option] : conflicts) {
        if (given) throw UsageError(std::string(option).append(" does not go with ").append(ours));
    }
}

Settings parse_settings(std::span<char*> arguments) { return Parser().parse(arguments); }

}  // namespace ac::du
