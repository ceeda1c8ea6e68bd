#include "utils/findx/values.h"

#include <algorithm>
#include <cinttypes>
#include <climits>
#include <cmath>

#include "common/format/character.h"
#include "common/format/mode_change.h"
#include "common/format/quote.h"
#include "common/fs/accounts.h"
#include "common/io/diagnostics.h"

namespace ac::findx {
namespace {

// Beyond any file's time.
constexpr Nanoseconds for_ever = Nanoseconds{1} << 110;

// Takes the sign of +N or -N, and returns it or 0.
char take_sign(const char*& text) { return *text == '+' || *text == '-' ? *text++ : '\0'; }

std::optional<uint64_t> decimal(const char* text) {
    char* end = nullptr;
    errno = 0;
    const uint64_t number = strtoumax(text, &end, 10);
    if (end == text || *end != '\0' || errno != 0 || strchr(text, '-') != nullptr)
        return std::nullopt;
    return number;
}

// The values that come to N, +N or -N when they are rounded up to UNIT.
std::optional<NumberTest> number_range(const char* text, uint32_t field, uint64_t unit) {
    const char sign = take_sign(text);
    const auto number = decimal(text);
    if (!number) return std::nullopt;
    const __int128 end = __int128{*number} * unit;
    const __int128 min = sign == '+'   ? end + 1
                         : sign == '-' ? 0
                                       : std::max<__int128>(end - unit + 1, 0);
    const __int128 max =
        sign == '+' ? UINT64_MAX : std::min<__int128>(sign == '-' ? end - unit : end, UINT64_MAX);
    if (min > max) return NumberTest{field, 1, 0};
    return NumberTest{field, static_cast<uint64_t>(min), static_cast<uint64_t>(max)};
}

// The times that lie N, +N or -N of UNIT before ORIGIN. N may have a fraction.
std::optional<UsedTest> age_range(const char* text, Nanoseconds origin, Nanoseconds unit) {
    const char sign = take_sign(text);
    char* end = nullptr;
    errno = 0;
    const double count = strtod(text, &end);
    if (end == text || *end != '\0' || (errno == ERANGE && count != 0)) return std::nullopt;
    if (std::isnan(count))
        throw Error(std::string("invalid not-a-number argument: `") + text + "'");

    double seconds = 0;
    const double fraction =
        std::modf(std::clamp(count * (static_cast<double>(unit) / 1e9), -1e22, 1e22), &seconds);
    const Nanoseconds time = origin - static_cast<Nanoseconds>(seconds) * one_second -
                             static_cast<Nanoseconds>(fraction * 1e9);
    if (sign == '+') return UsedTest{-for_ever, time - 1};
    return UsedTest{time + 1, sign == '-' ? for_ever : time + unit};
}

}  // namespace

unsigned parse_depth(const std::string& word, const std::string& text) {
    if (text.empty() || !std::ranges::all_of(text, is_digit)) {
        throw Error("Expected a positive decimal integer argument to " + word + ", but got " +
                    quote_value(text));
    }
    const uint64_t depth = decimal(text.c_str()).value_or(UINT64_MAX);
    if (depth > INT_MAX) throw Error(with_cause(text, ERANGE));
    return static_cast<unsigned>(depth);
}

NumberTest parse_number(const std::string& word, const std::string& text, uint32_t field) {
    if (const auto test = number_range(text.c_str(), field, 1)) return *test;
    throw Error("non-numeric argument to " + word + ": " + quote_value(text));
}

NumberTest parse_size(const std::string& text) {
    if (text.empty()) throw Error("invalid null argument to -size");
    constexpr uint64_t units[] = {512, 1, 2, 1 << 10, 1 << 20, 1 << 30};
    const bool has_suffix = !is_digit(text.back());
    const size_t suffix = has_suffix ? std::string_view("bcwkMG").find(text.back()) : 0;
    if (suffix == text.npos) throw Error(std::string("invalid -size type `") + text.back() + "'");
    const std::string number = text.substr(0, text.size() - (has_suffix ? 1 : 0));
    if (const auto test = number_range(number.c_str(), STATX_SIZE, units[suffix])) return *test;
    throw Error("Invalid argument `" + text + "' to -size");
}

NumberTest parse_account(const std::string& text, uint32_t field) {
    const bool is_user = field == STATX_UID;
    std::optional<uint64_t> id = is_user ? fs::user_id(text) : fs::group_id(text);
    if (!id) id = decimal(text.c_str());
    if (id && *id <= UINT32_MAX) return {field, *id, *id};
    throw Error((is_user ? "invalid user name or UID argument to -user: "
                         : "invalid group name or GID argument to -group: ") +
                quote_value(text));
}

uint32_t parse_types(const std::string& word, const std::string& text) {
    if (text.empty()) throw Error("Arguments to " + word + " should contain at least one letter");
    uint32_t types = 0;
    for (size_t at = 0; at < text.size(); at += 2) {
        const char letter = text[at];
        if (letter == 'D') {
            throw Error(word +
                        " D is not supported because Solaris doors are not supported on the "
                        "platform find was compiled on.");
        }
        const size_t type = type_letters.find(letter);
        if (type == text.npos || letter == 'U')
            throw Error("Unknown argument to " + word + ": " + letter);
        if ((types >> type & 1) != 0) {
            throw Error(std::string("Duplicate file type '") + letter +
                        "' in the argument list to " + word + ".");
        }
        types |= 1U << type;
        if (at + 1 < text.size() && text[at + 1] != ',') {
            throw Error("Must separate multiple arguments to " + word + " using: ','");
        }
    }
    if (text.ends_with(',')) {
        throw Error("Last file type in list argument to " + word +
                    " is missing, i.e., list is ending on: ','");
    }
    return types;
}

ModeTest parse_mode(const std::string& text) {
    const auto kind = text[0] == '-'   ? ModeTest::all
                      : text[0] == '/' ? ModeTest::any
                                       : ModeTest::exactly;
    const std::string mode = text.substr(kind == ModeTest::exactly ? 0 : 1);
    const auto for_files = changed_mode(mode, S_IFREG, 0);
    // +644 once meant /644.
    if (!for_files || (text[0] == '+' && is_digit(text[1])))
        throw Error("invalid mode " + quote_value(text));
    const mode_t for_directories = *changed_mode(mode, S_IFDIR, 0);
    if (kind != ModeTest::any || *for_files != 0 || for_directories != 0) {
        return {kind, *for_files, for_directories};
    }
    warn("warning: you have specified a mode pattern " + text +
         " (which is equivalent to /000). The meaning of -perm /000 has now been changed to be "
         "consistent with -perm -000; that is, while it used to match no files, it now matches all "
         "files.");
    return {ModeTest::all, 0, 0};
}

TimeTest parse_age(const std::string& word, const std::string& text, Nanoseconds day_start) {
    const bool in_minutes = word.ends_with("min");
    // GNU's "less than N days" reaches one second further back than it says.
    const Nanoseconds origin = day_start + (in_minutes       ? one_day
                                            : text[0] == '-' ? one_day - one_second
                                                             : 0);
    const auto range = age_range(text.c_str(), origin, in_minutes ? 60 * one_second : one_day);
    if (!range) throw Error("invalid argument `" + text + "' to `" + word + "'");
    return {time_field(word[1]), range->min, range->max};
}

UsedTest parse_used(const std::string& text) {
    const auto range = age_range(text.c_str(), 0, one_day);
    if (!range) throw Error("Invalid argument " + text + " to -used");
    return {range->min, std::min<Nanoseconds>(range->max, 0)};
}

TimeTest newer_than(uint32_t field, timespec time) {
    return {field, nanoseconds_of(time) + 1, for_ever};
}

uint32_t time_field(char letter) {
    switch (letter) {
        case 'a': return STATX_ATIME;
        case 'B': return STATX_BTIME;
        case 'c': return STATX_CTIME;
        case 'm': return STATX_MTIME;
        default: return 0;
    }
}

}  // namespace ac::findx
