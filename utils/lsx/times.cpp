#include "utils/lsx/times.h"

#include <langinfo.h>
#include <libintl.h>

#include <algorithm>
#include <clocale>
#include <tuple>

#include "common/format/character.h"
#include "common/format/choice.h"
#include "common/format/quote.h"
#include "common/format/width.h"
#include "common/io/diagnostics.h"

namespace ac::lsx {
namespace {

constexpr time_t half_a_year = 31556952 / 2;  // of the Gregorian calendar
constexpr size_t max_time = 1000;
constexpr int months = 12;

enum class Named { full_iso, long_iso, iso, locale };

constexpr Choice<Named> named_styles[] = {
    {"full-iso", Named::full_iso},
    {"long-iso", Named::long_iso},
    {"iso", Named::iso},
    {"locale", Named::locale},
};
constexpr std::string_view style_listing = R"(
  - [posix-]full-iso
  - [posix-]long-iso
  - [posix-]iso
  - [posix-]locale
  - +FORMAT (e.g., +%H:%M) for a 'date'-style format)";

std::string_view time_locale() { return setlocale(LC_TIME, nullptr); }

// A language's order of day and month comes from the translations of the installed GNU ls. English
// has none, and looking for them would be a good part of a small listing's time.
TimeStyle locale_style() {
    TimeStyle style;
    if (time_locale().starts_with("en_") || time_locale().starts_with('C')) return style;
    return {dcgettext("coreutils", style.distant.c_str(), LC_TIME),
            dcgettext("coreutils", style.recent.c_str(), LC_TIME)};
}

TimeStyle custom_style(std::string_view patterns) {
    const size_t newline = patterns.find('\n');
    if (newline != patterns.rfind('\n')) {
        throw Error("invalid time style format " + quote_value(patterns));
    }
    return {std::string(patterns.substr(0, newline)), std::string(patterns.substr(newline + 1))};
}

size_t find_month_field(std::string_view format) {
    for (size_t at = 0; at + 1 < format.size(); at++) {
        if (format[at] != '%') continue;
        if (format[at + 1] == 'b') return at;
        if (format[at + 1] == '%') at++;
    }
    return std::string_view::npos;
}

std::vector<TimestampFormatter> formatters_for(const std::string& format) {
    std::array<std::string_view, months> names;
    std::array<size_t, months> widths{};
    for (int month = 0; month < months; month++) {
        names[month] = nl_langinfo(ABMON_1 + month);
        widths[month] = display_width(names[month]);
    }
    const auto [narrowest, widest] = std::ranges::minmax(widths);
    const size_t field = find_month_field(format);
    if (field == std::string_view::npos || narrowest == widest) return {TimestampFormatter(format)};

    std::vector<TimestampFormatter> formatters;
    for (int month = 0; month < months; month++) {
        std::string name(names[month]);
        name.insert(is_digit(name[0]) ? 0 : name.size(), widest - widths[month], ' ');
        formatters.emplace_back(std::string(format).replace(field, 2, name));
    }
    return formatters;
}

bool before(timespec a, timespec b) {
    return std::tie(a.tv_sec, a.tv_nsec) < std::tie(b.tv_sec, b.tv_nsec);
}

}  // namespace

TimeStyle parse_time_style(const char* style) {
    std::string_view word = style != nullptr ? style : "locale";
    for (constexpr std::string_view prefix = "posix-"; word.starts_with(prefix);) {
        if (time_locale() == "C" || time_locale() == "POSIX") return {};
        word.remove_prefix(prefix.size());
    }
    if (word.starts_with('+')) return custom_style(word.substr(1));

    const Chosen<Named> named = choose("time style", word, named_styles, style_listing.substr(1));
    if (!named.value) throw UsageError(named.error);
    switch (*named.value) {
        case Named::full_iso: return custom_style("%Y-%m-%d %H:%M:%S.%N %z");
        case Named::long_iso: return custom_style("%Y-%m-%d %H:%M");
        case Named::iso: return {"%Y-%m-%d ", "%m-%d %H:%M"};
        default: return locale_style();
    }
}

TimeColumn::TimeColumn(const TimeStyle& style)
    : distant_(formatters_for(style.distant)), recent_(formatters_for(style.recent)) {
    clock_gettime(CLOCK_REALTIME, &now_);
}

void TimeColumn::append(std::string& out, timespec time) {
    if (!try_append(is_recent(time) ? recent_ : distant_, out, time)) {
        append_instead(out, std::to_string(time.tv_sec));
    }
}

bool TimeColumn::try_append(Formatters& formatters, std::string& out, timespec time) {
    tm local{};
    if (formatters.size() > 1 && localtime_r(&time.tv_sec, &local) == nullptr) return false;
    const size_t start = out.size();
    if (formatters[local.tm_mon].append(out, time) && out.size() - start <= max_time) {
        return true;
    }
    out.resize(start);
    return false;
}

bool TimeColumn::is_recent(timespec time) {
    // The file may have been written since we last looked at the clock.
    if (before(now_, time)) clock_gettime(CLOCK_REALTIME, &now_);
    return before({now_.tv_sec - half_a_year, now_.tv_nsec}, time) && before(time, now_);
}

// Right-aligns TEXT in the width that a time usually has.
void TimeColumn::append_instead(std::string& out, std::string_view text) {
    std::string sample;
    try_append(distant_, sample, {});
    const bool has_controls =
        std::ranges::any_of(sample, [](char c) { return is_ascii(c) && !is_printable_ascii(c); });
    const size_t width = has_controls ? 0 : listing_width(sample).value_or(0);
    out.append(width - std::min(width, text.size()), ' ').append(text);
}

}  // namespace ac::lsx
