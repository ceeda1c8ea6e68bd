#include "utils/tarx/cli/create_options.h"

#include <sys/stat.h>

#include <algorithm>
#include <charconv>

#include "common/format/choice.h"
#include "common/format/date.h"
#include "common/format/mode_change.h"
#include "common/format/timestamp.h"
#include "common/fs/accounts.h"
#include "utils/tarx/cli/errors.h"

namespace ac::tarx {
namespace {

constexpr Choice<OutputFormat> output_formats[] = {
    {"v7", OutputFormat::v7},   {"oldgnu", OutputFormat::oldgnu}, {"ustar", OutputFormat::ustar},
    {"gnu", OutputFormat::gnu}, {"pax", OutputFormat::pax},       {"posix", OutputFormat::pax}};
constexpr Choice<SortOrder> sort_orders[] = {
    {"none", SortOrder::none}, {"name", SortOrder::name}, {"inode", SortOrder::inode}};
constexpr Choice<bool> hole_detections[] = {{"raw", false}, {"seek", true}};
constexpr Choice<AtimePreserve> atime_methods[] = {{"replace", AtimePreserve::replace},
                                                   {"system", AtimePreserve::system}};
constexpr std::pair<std::string_view, const char*> compressors[] = {
    {".gz", "gzip"},      {".tgz", "gzip"},  {".taz", "gzip"},  {".Z", "compress"},
    {".taZ", "compress"}, {".bz2", "bzip2"}, {".tbz", "bzip2"}, {".tbz2", "bzip2"},
    {".tz2", "bzip2"},    {".lz", "lzip"},   {".lzma", "lzma"}, {".tlz", "lzma"},
    {".lzo", "lzop"},     {".xz", "xz"},     {".txz", "xz"},    {".zst", "zstd"},
    {".tzst", "zstd"}};

template <typename Value, size_t size>
Value chosen_value(const ParsedOption& given, const Choice<Value> (&choices)[size]) {
    const Chosen<Value> chosen = choose(given.option, given.value, choices);
    if (!chosen.value) throw InvalidChoice(chosen.error);
    return *chosen.value;
}

Options::Apply keeping(std::vector<std::string>& values) {
    return [&values](const ParsedOption& given) { values.emplace_back(given.value); };
}

// Each of VALUES is NAME, ID or NAME:ID. As in GNU, an ID alone keeps an earlier NAME.
Owner parse_owner(std::span<const std::string> values,
                  std::optional<uint32_t> (*id_of)(std::string_view)) {
    Owner owner;
    for (const std::string_view text : values) {
        const size_t colon = text.find(':');
        const bool is_number = text.find_first_not_of("0123456789") == std::string_view::npos;
        const std::string_view name = is_number ? "" : text.substr(0, colon);
        const std::string_view id =
            is_number || colon != std::string_view::npos ? text.substr(colon + 1) : "";
        if (!name.empty()) owner.name = name;
        if (id.empty()) {
            owner.id = owner.name ? id_of(*owner.name) : std::nullopt;
            continue;
        }
        const auto [end, error] = std::from_chars(id.begin(), id.end(), owner.id.emplace());
        if (error != std::errc() || end != id.end()) {
            throw Error(quote(id, QuotingStyle::escape) + ": Invalid owner or group ID");
        }
    }
    return owner;
}

bool names_file(std::string_view date) { return date.starts_with('/') || date.starts_with('.'); }

}  // namespace

timespec parse_time(const std::string& text) {
    if (names_file(text)) {
        struct stat status{};
        if (lstat(text.c_str(), &status) == 0) return status.st_mtim;
        warn(with_cause(quote(text, QuotingStyle::escape) + ": Cannot stat", errno));
        throw UsageError("Date sample file not found");
    }
    timespec now{};
    clock_gettime(CLOCK_REALTIME, &now);
    if (const std::optional<timespec> time = parse_date(text, now)) return *time;
    throw UsageError("Unknown date format " + quote_value(text));
}

void CreateOptions::add_to(Options& options) {
    add_format_options(options);
    add_status_options(options);
    add_file_options(options);
}

void CreateOptions::add_format_options(Options& o) {
    CreateSettings& c = settings_.create;
    o.value("-H,--format", "FORMAT", "create in gnu (the default), oldgnu, pax, ustar or v7",
            [this](const ParsedOption& given) {
                for (const auto& [name, format] : output_formats) {
                    if (name != given.value) continue;
                    format_ = format;
                    return;
                }
                throw UsageError(quote_if_needed(given.value) + ": Invalid archive format");
            });
    o.flag("--posix", "the same as -H pax", [this] { format_ = OutputFormat::pax; });
    o.flag("--old-archive,--portability", "the same as -H v7", [this] { choose_v7(); });
    o.value("--pax-option", "LIST",
            "delete=PATTERN, exthdr.name=, exthdr.mtime=, globexthdr.name=, globexthdr.mtime=, "
            "KEYWORD=VALUE for all members, or KEYWORD:=VALUE for each",
            keeping(pax_options_));
    o.flag("-a,--auto-compress", "compress as the archive's suffix says", by_suffix_);
    o.flag("--no-auto-compress", "undo that", [this] { by_suffix_ = false; });
    o.flag("-S,--sparse", "do not store the holes in files", c.sparse);
    o.value("--sparse-version", "VERSION", "the same, and for pax in 0.0, 0.1 or 1.0 (the default)",
            [this](const ParsedOption& given) { sparse_version_ = given.value; });
    o.value("--hole-detection", "METHOD", "the same, by seek (the default) or raw",
            [&c](const ParsedOption& given) {
                c.seeks_holes = chosen_value(given, hole_detections);
                c.sparse = true;
            });
}

void CreateOptions::add_status_options(Options& o) {
    o.value("--owner", "USER", "store NAME, ID or NAME:ID as each file's owner", keeping(user_));
    o.value("--group", "GROUP", "the same for its group", keeping(group_));
    o.value("--mtime", "DATE", "store DATE, or the time of ./FILE, as each file's time",
            [this](const ParsedOption& given) { mtime_ = {"--mtime", given.value}; });
    o.flag("--clamp-mtime", "only for files that are newer", settings_.create.clamp_mtime);
    // Spelled in full it is ours, and takes these values too.
    o.value("--mode", "", "", [this](const ParsedOption& given) {
        if (!take_mode(given.value)) throw Error("Invalid mode given on option");
    });
}

void CreateOptions::add_file_options(Options& o) {
    CreateSettings& c = settings_.create;
    const auto newer = [this](const char* option, bool by_ctime_too) {
        return [=, this](const ParsedOption& given) {
            if (!newer_.option.empty()) throw UsageError("More than one threshold date");
            newer_ = {option, given.value};
            settings_.create.newer_by_ctime_too = by_ctime_too;
        };
    };
    o.value("--sort", "ORDER", "store a directory's files by none (the default), name or inode",
            [&c](const ParsedOption& given) { c.sort = chosen_value(given, sort_orders); });
    o.value("-N,--newer,--after-date", "DATE", "store only files that have changed since DATE",
            newer("--after-date", true));
    o.value("--newer-mtime", "DATE", "only those whose data has", newer("--newer-mtime", false));
    o.flag("--one-file-system", "enter no other file system", c.one_file_system);
    o.flag("--hard-dereference", "store the data for each hard link", c.hard_dereference);
    o.flag("-l,--check-links", "warn unless all of a file's links are stored", c.check_links);
    o.optional_value("--atime-preserve", "METHOD",
                     "keep files' access times, by replace (the default) or system",
                     [&c](const ParsedOption& given) {
                         c.atime = given.value != nullptr ? chosen_value(given, atime_methods)
                                                          : AtimePreserve::replace;
                     });
    o.flag("--ignore-failed-read", "an unreadable file is no error", c.ignore_failed_read);
    o.flag("-W,--verify", "compare the new archive with the files", c.verify);
    o.flag("--remove-files", "remove the files once the archive is safely written", c.remove_files);
}

bool CreateOptions::take_mode(std::string_view text) {
    if (!changed_mode(text, 0, 0)) return false;
    settings_.create.mode = text;
    return true;
}

std::optional<timespec> CreateOptions::time_of(const Date& date) const {
    if (date.option.empty()) return std::nullopt;
    const timespec time = parse_time(date.text);
    if (settings_.listing.verbosity == 0 || names_file(date.text)) return time;
    std::string shown;
    TimestampFormatter(time.tv_nsec != 0 ? "%Y-%m-%d %H:%M:%S.%N" : "%Y-%m-%d %H:%M:%S")
        .append(shown, time);
    if (time.tv_nsec != 0) shown.resize(shown.find_last_not_of('0') + 1);
    if (shown != date.text) {
        warn("Option " + date.option + ": Treating date '" +
             quote(date.text, QuotingStyle::escape) + "' as " + shown);
    }
    return time;
}

void CreateOptions::settle(const std::string& compression) {
    CreateSettings& c = settings_.create;
    if (settings_.selection.occurrence != 0) {
        throw UsageError("'--occurrence' cannot be used with '-c'");
    }
    settle_format();
    settle_compression(compression);
    c.user = parse_owner(user_, fs::user_id);
    c.group = parse_owner(group_, fs::group_id);
    c.newer = time_of(newer_);
    c.mtime = time_of(mtime_);
    if (c.clamp_mtime && !c.mtime) {
        throw UsageError("--clamp-mtime needs a date specified using --mtime");
    }
    settings_.checkpoints.writes = true;
}

void CreateOptions::refuse_unless_creating() const {
    const std::string option = settings_.create.verify ? "--verify"
                               : !pax_options_.empty() ? "--pax-option"
                                                       : newer_.option;
    if (!option.empty()) throw Unsupported(option + " is not supported without -c");
}

void CreateOptions::settle_format() {
    CreateSettings& c = settings_.create;
    const ExtractSettings& e = settings_.extract;
    const char* needs_pax = !pax_options_.empty() ? "--pax-option"
                            : e.acls              ? "--acls"
                            : e.selinux           ? "--selinux"
                            : e.xattrs            ? "--xattrs"
                                                  : nullptr;
    c.format = format_.value_or(needs_pax != nullptr ? OutputFormat::pax : OutputFormat::gnu);
    if (needs_pax != nullptr && c.format != OutputFormat::pax) {
        throw UsageError(needs_pax + std::string(" can be used only on POSIX archives"));
    }
    c.pax = parse_pax_options(pax_options_);

    if (const std::string& version = sparse_version_; !version.empty()) {
        c.sparse = true;
        if (version == "0" || version == "0.0") {
            c.sparse_version = SparseVersion::v0_0;
        } else if (version == "0.1") {
            c.sparse_version = SparseVersion::v0_1;
        } else if (version != "1" && version != "1.0") {
            throw UsageError("Invalid sparse version value");
        }
    }
    if (c.sparse && (c.format == OutputFormat::ustar || c.format == OutputFormat::v7)) {
        throw UsageError("GNU features wanted on incompatible archive format");
    }
}

void CreateOptions::settle_compression(const std::string& compression) {
    CreateSettings& c = settings_.create;
    if (!settings_.filter) c.compressor = compression;
    for (const auto& [suffix, program] : compressors) {
        if (!by_suffix_ || !settings_.archive.ends_with(suffix)) continue;
        c.compressor = program;
        settings_.filter.reset();
    }
    if (c.verify && (settings_.filter || !c.compressor.empty())) {
        throw UsageError("Cannot verify compressed archives");
    }
    if (c.verify && settings_.archive == "-") throw Error("Cannot verify stdin/stdout archive");
}

}  // namespace ac::tarx
