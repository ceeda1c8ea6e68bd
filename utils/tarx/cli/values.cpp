#include "utils/tarx/cli/values.h"

#include <algorithm>
#include <charconv>
#include <climits>

#include "common/cli/options.h"
#include "common/format/character.h"
#include "common/format/choice.h"
#include "common/format/number.h"
#include "utils/tarx/archive/input.h"
#include "utils/tarx/cli/errors.h"

namespace ac::tarx {
namespace {

constexpr size_t npos = std::string_view::npos;

// The keywords that do not concern us get values past Warning::count.
constexpr Warning unused(int number) {
    return static_cast<Warning>(static_cast<int>(Warning::count) + number);
}
constexpr Warning all_warnings = Warning::count;

constexpr Choice<Warning> warning_keywords[] = {
    {"all", all_warnings},
    {"alone-zero-block", Warning::alone_zero_block},
    {"bad-dumpdir", unused(1)},
    {"cachedir", Warning::cachedir},
    {"contiguous-cast", Warning::contiguous_cast},
    {"file-changed", Warning::file_changed},
    {"file-ignored", Warning::file_ignored},
    {"file-removed", Warning::file_removed},
    {"file-shrank", Warning::file_shrank},
    {"file-unchanged", Warning::file_unchanged},
    {"filename-with-nuls", Warning::filename_with_nuls},
    {"ignore-archive", Warning::ignore_archive},
    {"ignore-newer", Warning::ignore_newer},
    {"new-directory", unused(9)},
    {"rename-directory", unused(10)},
    {"symlink-cast", unused(11)},
    {"timestamp", Warning::timestamp},
    {"unknown-cast", Warning::unknown_cast},
    {"unknown-keyword", Warning::unknown_keyword},
    {"xdev", Warning::xdev},
    {"decompress-program", unused(13)},
    {"existing-file", Warning::existing_file},
    {"xattr-write", Warning::xattr_write},
    {"record-size", Warning::record_size},
    {"failed-read", Warning::failed_read},
};

// In the order of QuotingStyle.
constexpr std::string_view quoting_styles[] = {
    "literal", "shell",   "shell-always", "shell-escape", "shell-escape-always",
    "c",       "c-maybe", "escape",       "locale",       "clocale"};

constexpr std::string_view archive_suffixes[] = {"tar", "gz",  "tgz",  "taz", "Z",   "taZ",
                                                 "bz2", "tbz", "tbz2", "tz2", "lz",  "lzma",
                                                 "tlz", "lzo", "xz",   "txz", "zst", "tzst"};

std::string about(std::string_view value, std::string_view complaint) {
    return quote(value, QuotingStyle::escape, AsciiSet(":")).append(": ").append(complaint);
}

// Takes a decimal number from the start of TEXT, after any white space and a plus sign.
std::optional<uint64_t> take_decimal(std::string_view& text) {
    while (!text.empty() && is_space(text[0])) text.remove_prefix(1);
    if (text.starts_with('+')) text.remove_prefix(1);
    uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    if (error != std::errc()) return std::nullopt;
    text.remove_prefix(end - text.begin());
    return number;
}

std::optional<uint64_t> decimal(std::string_view text) {
    const std::optional<uint64_t> number = take_decimal(text);
    return text.empty() ? number : std::nullopt;
}

}  // namespace

size_t parse_blocking_factor(std::string_view text) {
    const uint64_t blocks = decimal(text).value_or(0);
    if (blocks == 0 || blocks > INT_MAX) throw UsageError(about(text, "Invalid blocking factor"));
    return blocks * block_size;
}

size_t parse_record_size(std::string_view text) {
    std::string_view suffix = text;
    const std::optional<uint64_t> number = take_decimal(suffix);
    // A suffix alone counts as one of it.
    uint64_t unit = 0;
    if (suffix.empty() ? number.has_value() : suffix == "c") unit = 1;
    if (suffix == "w") unit = 2;
    if (suffix == "b") unit = block_size;
    if (suffix == "B") unit = 1024;
    if (suffix.size() == 1 && !is_digit(suffix[0])) {
        const Parsed<uint64_t> power = parse_unsigned(suffix, "kKmMgGtTP");
        if (power.ok()) unit = power.value;
    }
    if (unit == 0 || number.value_or(1) > uint64_t{INT_MAX} * block_size / unit) {
        throw UsageError(about(text, "Invalid record size"));
    }
    const size_t size = number.value_or(1) * unit;
    if (size % block_size != 0) throw UsageError("Record size must be a multiple of 512.");
    if (size == 0) throw Error("Invalid value for record_size");
    return size;
}

size_t parse_strip_components(std::string_view text) {
    if (const auto count = decimal(text)) return *count;
    throw UsageError(about(text, "Invalid number of elements"));
}

uint64_t parse_occurrence(std::string_view text) {
    if (const auto number = decimal(text)) return *number;
    throw Error(about(text, "Invalid number"));
}

uint64_t parse_checkpoint_interval(std::string_view text) {
    if (text.empty()) return 0;
    const Parsed<int64_t> interval = parse_signed(text);
    if (!interval.ok()) throw Error("--checkpoint value is not an integer");
    return static_cast<uint64_t>(interval.value);
}

QuotingStyle parse_quoting_style(std::string_view text) {
    const auto* found = std::ranges::find(quoting_styles, text);
    if (found != std::end(quoting_styles)) return static_cast<QuotingStyle>(found - quoting_styles);
    std::string message = "Unknown quoting style " + quote_name(text) + ". The styles are:";
    for (const std::string_view style : quoting_styles) message.append(" ").append(style);
    throw Error(message);
}

Warnings verbose_warnings() {
    return Warnings()
        .set(static_cast<size_t>(Warning::existing_file))
        .set(static_cast<size_t>(Warning::record_size));
}

void apply_warning(Warnings& warnings, std::string_view keyword) {
    if (keyword == "none") {
        warnings.reset();
        return;
    }
    const bool on = !keyword.starts_with("no-");
    const Chosen<Warning> chosen =
        choose("--warning", keyword.substr(on ? 0 : 3), warning_keywords);
    if (!chosen.value) throw InvalidChoice(chosen.error);
    Warnings named;
    if (*chosen.value == all_warnings) named = ~verbose_warnings();
    if (*chosen.value < Warning::count) named.set(static_cast<size_t>(*chosen.value));
    warnings = on ? warnings | named : warnings & ~named;
}

bool is_remote(std::string_view archive) {
    const size_t colon = archive.find(':');
    return colon != npos && colon > 0 && archive.find('/') > colon;
}

std::string top_level_of(std::string_view archive) {
    std::string_view name = archive.substr(archive.rfind('/') + 1);
    const size_t dot = name.rfind('.');
    const std::string_view suffix = dot == npos ? "" : name.substr(dot + 1);
    name = name.substr(0, dot);
    if (!suffix.starts_with('t') && name.size() > 4 && name.ends_with(".tar"))
        name.remove_suffix(4);
    if (name.empty() || std::ranges::count(archive_suffixes, suffix) == 0) {
        throw UsageError(
            "Cannot deduce top-level directory name; please set it explicitly with "
            "--one-top-level=DIR");
    }
    return std::string(name);
}

}  // namespace ac::tarx
