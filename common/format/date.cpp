// A date is a list of items in any order: a calendar date, a time of day, a zone, a weekday and
// any number of relative amounts. DateItems collects them, taking the longest form at each point,
// and then asks mktime.
#include "common/format/date.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <span>
#include <string>
#include <utility>

#include "common/format/character.h"
#include "common/format/date_tokens.h"
#include "common/format/timestamp.h"

namespace ac {
namespace {

struct BadDate {};

// Sums and products of a text's numbers cannot overflow this.
using WideInteger = __int128;

template <typename T>
T narrowed(WideInteger value) {
    if (static_cast<T>(value) != value) throw BadDate{};
    return static_cast<T>(value);
}

time_t local_seconds(tm& time) {
    time.tm_wday = -1;
    const time_t seconds = mktime(&time);
    if (time.tm_wday < 0) throw BadDate{};
    return seconds;
}

class DateItems {
  public:
    DateItems(std::span<const DateToken> tokens, timespec now) : rest_(tokens), now_(now) {
        if (localtime_r(&now.tv_sec, &time_) == nullptr) throw BadDate{};
        year_.value = time_.tm_year + int64_t{1900};
    }

    timespec resolve();

  private:
    // KINDS has a letter of DateToken::Kind for each token. Those that are taken become taken_.
    bool comes(std::string_view kinds) const {
        return rest_.size() >= kinds.size() &&
               std::ranges::equal(rest_.first(kinds.size()), kinds, {}, &DateToken::kind);
    }
    bool take(std::string_view kinds) {
        if (!comes(kinds)) return false;
        taken_ = rest_.first(kinds.size());
        rest_ = rest_.subspan(kinds.size());
        return true;
    }

    bool take_date();
    bool take_time(bool after_t);
    bool take_zone();
    bool take_weekday();
    bool take_relative();
    bool take_number();
    int take_offset();
    void set_date(WideInteger month, WideInteger day);
    void set_time(WideInteger hour, WideInteger minute);
    void add(WideInteger count, const DateToken& unit);
    time_t start_of_relatives();

    std::span<const DateToken> rest_;
    std::span<const DateToken> taken_;
    timespec now_;
    tm time_{};
    DateToken year_;
    std::optional<int> offset_;
    std::optional<int> local_dst_;
    int64_t weekday_ = 0;
    int64_t weekday_ordinal_ = 0;
    std::array<WideInteger, 6> relative_{};  // by DateToken::Field
    WideInteger relative_nanoseconds_ = 0;
    bool has_relative_ = false;
    size_t dates_ = 0, times_ = 0, weekdays_ = 0, zones_ = 0;
};

void DateItems::set_date(WideInteger month, WideInteger day) {
    time_.tm_mon = narrowed<int>(month - 1);
    time_.tm_mday = narrowed<int>(day);
    dates_++;
}

void DateItems::set_time(WideInteger hour, WideInteger minute) {
    time_.tm_hour = narrowed<int>(hour);
    time_.tm_min = narrowed<int>(minute);
    time_.tm_sec = 0;
    now_.tv_nsec = 0;
    times_++;
}

void DateItems::add(WideInteger count, const DateToken& unit) {
    relative_[unit.field] = narrowed<int64_t>(relative_[unit.field] + count * unit.value);
    has_relative_ = true;
}

bool DateItems::take_date() {
    const auto at = [this](size_t index) { return WideInteger{taken_[index].value}; };
    // The hyphen before a year has been read as its sign.
    const auto hyphenated = [&] {
        return DateToken{.value = narrowed<int64_t>(-at(2)), .digits = taken_[2].digits};
    };
    if (take("n/n/n")) {
        const bool year_first = taken_[0].digits >= 4;
        year_ = taken_[year_first ? 0 : 4];
        year_first ? set_date(at(2), at(4)) : set_date(at(0), at(2));
    } else if (take("n/n")) {
        set_date(at(0), at(2));
    } else if (take("nss")) {
        year_ = taken_[0];
        set_date(-at(1), -at(2));
        if (take("T") && !take_time(true)) throw BadDate{};
    } else if (take("nms")) {
        year_ = hyphenated();
        set_date(at(1), at(0));
    } else if (take("mss")) {
        year_ = hyphenated();
        set_date(at(0), -at(1));
    } else if (take("nmn") || take("nm")) {
        if (taken_.size() == 3) year_ = taken_[2];
        set_date(at(1), at(0));
    } else if (take("mn,n") || take("mn")) {
        if (taken_.size() == 4) year_ = taken_[3];
        set_date(at(0), at(1));
    } else {
        return false;
    }
    return true;
}

// +5, +0530 or +05:30, in seconds.
int DateItems::take_offset() {
    if (!take("s:n")) take("s");
    const DateToken& first = taken_[0];
    WideInteger minutes = WideInteger{first.value} * 60;
    if (taken_.size() == 3) {
        minutes += first.negative ? -taken_[2].value : taken_[2].value;
    } else if (first.digits > 2) {
        minutes = first.value / 100 * 60 + first.value % 100;
    }
    if (minutes < -24 * 60 || minutes > 24 * 60) throw BadDate{};
    return static_cast<int>(minutes * 60);
}

bool DateItems::take_time(bool after_t) {
    if (take("n:n:n") || take("n:n:f") || take("n:n")) {
        set_time(taken_[0].value, taken_[2].value);
        if (taken_.size() == 5) {
            time_.tm_sec = narrowed<int>(taken_[4].value);
            now_.tv_nsec = taken_[4].nanoseconds;
        }
    } else if (comes("np") || (comes("ns") && (after_t || !comes("nsu")))) {
        take("n");
        set_time(taken_[0].value, 0);
    } else {
        return false;
    }
    if (!after_t && take("p")) {
        if (time_.tm_hour < 1 || time_.tm_hour > 12) throw BadDate{};
        time_.tm_hour = time_.tm_hour % 12 + static_cast<int>(taken_[0].value);
    } else if (comes("s")) {
        offset_ = take_offset();
        zones_++;
    }
    return true;
}

bool DateItems::take_zone() {
    if (take("ld") || take("l")) {
        local_dst_ = taken_.size() == 2 ? 1 : taken_[0].value;
    } else if (take("zd") || take("Z")) {
        offset_ = taken_[0].value + (taken_.size() == 2 ? 3600 : 0);
    } else if (take("z") || take("T")) {
        offset_ = taken_[0].value;
        if (take("su")) {
            add(taken_[0].value, taken_[1]);
        } else if (taken_[0].kind != 'T' && comes("s")) {
            *offset_ += take_offset();
        }
    } else if (!take("J")) {
        return false;
    }
    zones_++;
    return true;
}

bool DateItems::take_weekday() {
    if (take("ow") || take("nw")) {
        weekday_ordinal_ = taken_[0].value;
        weekday_ = taken_[1].value;
    } else if (take("w,") || take("w")) {
        weekday_ = taken_[0].value;
    } else {
        return false;
    }
    weekdays_++;
    return true;
}

bool DateItems::take_relative() {
    if (take("y")) {
        add(taken_[0].value, {.value = 1, .field = DateToken::days});
        return true;
    }
    const bool is_decimal = take("fu") || take("gu");
    if (!is_decimal && !take("ou") && !take("nu") && !take("su") && !take("u")) return false;
    const DateToken count = taken_.size() == 2 ? taken_[0] : DateToken{.value = 1};
    const DateToken unit = taken_.back();
    if (is_decimal && unit.field != DateToken::seconds) throw BadDate{};
    const WideInteger sign = take("a") ? taken_[0].value : 1;
    add(sign * count.value, unit);
    relative_nanoseconds_ += sign * count.nanoseconds;
    return true;
}

// A year, YYYYMMDD, HH or HHMM, by what came before it.
bool DateItems::take_number() {
    if (!take("n")) return false;
    const DateToken& number = taken_[0];
    if (dates_ > 0 && year_.digits == 0 && !has_relative_ && (times_ > 0 || number.digits > 2)) {
        year_ = number;
    } else if (number.digits > 4) {
        year_ = {.value = number.value / 10000, .digits = number.digits - 4};
        set_date(number.value / 100 % 100, number.value % 100);
    } else if (number.digits > 2) {
        set_time(number.value / 100, number.value % 100);
    } else {
        set_time(number.value, 0);
    }
    if (take("su")) add(taken_[0].value, taken_[1]);
    return true;
}

// The time before hours, minutes and seconds are added, which take no notice of the calendar.
time_t DateItems::start_of_relatives() {
    const bool is_short_year = year_.digits == 2 && year_.value >= 0;
    const int century = !is_short_year ? 0 : year_.value < 69 ? 2000 : 1900;
    time_.tm_year =
        narrowed<int>((year_.value < 0 ? -WideInteger{year_.value} : year_.value) + century - 1900);
    if (dates_ + weekdays_ + times_ > 0) time_.tm_isdst = -1;
    if (times_ == 0 && (!has_relative_ || dates_ + weekdays_ > 0)) set_time(0, 0);
    time_.tm_isdst = local_dst_.value_or(time_.tm_isdst);

    const tm asked = time_;
    const auto is_as_asked = [&] {
        return time_.tm_year == asked.tm_year && time_.tm_mon == asked.tm_mon &&
               time_.tm_mday == asked.tm_mday && time_.tm_hour == asked.tm_hour &&
               time_.tm_min == asked.tm_min && time_.tm_sec == asked.tm_sec;
    };
    time_t seconds = local_seconds(time_);
    // An hour that the local clock skips exists in another zone.
    if (!is_as_asked() && offset_) seconds = timegm(&(time_ = asked));
    if (!is_as_asked()) throw BadDate{};

    if (weekdays_ > 0 && dates_ == 0) {
        const bool counts_coming_one = weekday_ordinal_ > 0 && time_.tm_wday != weekday_;
        const WideInteger weeks = weekday_ordinal_ - (counts_coming_one ? 1 : 0);
        time_.tm_mday =
            narrowed<int>(time_.tm_mday + (weekday_ - time_.tm_wday + 7) % 7 + 7 * weeks);
        time_.tm_isdst = -1;
        seconds = local_seconds(time_);
    }
    const auto [years, months, days, hours, minutes, _] = relative_;
    if (years != 0 || months != 0 || days != 0) {
        tm moved = asked;
        moved.tm_year = narrowed<int>(time_.tm_year + years);
        moved.tm_mon = narrowed<int>(time_.tm_mon + months);
        moved.tm_mday = narrowed<int>(time_.tm_mday + days);
        seconds = local_seconds(time_ = moved);
    }
    return offset_ ? seconds + time_.tm_gmtoff - *offset_ : seconds;
}

timespec DateItems::resolve() {
    if (rest_.size() == 2 && (take("@n") || take("@s") || take("@f") || take("@g"))) {
        return {taken_[1].value, taken_[1].nanoseconds};
    }
    while (!rest_.empty()) {
        const bool is_item = take_date() || take_time(false) || take_zone() || take_weekday() ||
                             take_relative() || take_number();
        if (!is_item || std::max({dates_, times_, weekdays_, zones_}) > 1) throw BadDate{};
    }
    const WideInteger seconds = start_of_relatives() + relative_[DateToken::hours] * 3600 +
                                relative_[DateToken::minutes] * 60 + relative_[DateToken::seconds];
    const WideInteger total =
        seconds * nanoseconds_per_second + now_.tv_nsec + relative_nanoseconds_;
    const auto fraction = static_cast<long>(
        (total % nanoseconds_per_second + nanoseconds_per_second) % nanoseconds_per_second);
    return {narrowed<time_t>((total - fraction) / nanoseconds_per_second), fraction};
}

// Takes TZ="RULE" from the start of TEXT, and returns the rule.
std::optional<std::string> take_zone_rule(std::string_view& text) {
    const std::string_view rest(std::ranges::find_if_not(text, is_space), text.end());
    if (!rest.starts_with("TZ=\"")) return std::nullopt;
    std::string rule;
    for (size_t at = 4; at < rest.size(); at++) {
        if (rest[at] == '"') {
            text = rest.substr(at + 1);
            return rule;
        }
        if (rest[at] == '\\') {
            at++;
            if (at == rest.size() || (rest[at] != '\\' && rest[at] != '"')) break;
        }
        rule += rest[at];
    }
    return std::nullopt;
}

// Returns the rule that held before. Without one, TZ is unset.
std::optional<std::string> exchange_zone_rule(const std::optional<std::string>& rule) {
    std::optional<std::string> before;
    if (const char* value = getenv("TZ")) before = value;
    rule ? setenv("TZ", rule->c_str(), 1) : unsetenv("TZ");
    tzset();
    return before;
}

std::optional<timespec> parse_local_date(std::string_view text, timespec now) try {
    const auto tokens = split_date(text, now.tv_sec);
    if (!tokens) return std::nullopt;
    return DateItems(*tokens, now).resolve();
} catch (const BadDate&) {
    return std::nullopt;
}

}  // namespace

std::optional<timespec> parse_date(std::string_view text, timespec now) {
    const auto rule = take_zone_rule(text);
    if (!rule) return parse_local_date(text, now);
    const auto before = exchange_zone_rule(rule);
    const auto date = parse_local_date(text, now);
    exchange_zone_rule(before);
    return date;
}

}  // namespace ac
