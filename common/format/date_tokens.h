// The words and numbers of a date. Tools use parse_date, which is built from these.
#pragma once

#include <cstdint>
#include <ctime>
#include <optional>
#include <string_view>
#include <vector>

namespace ac {

struct DateToken {
    // Each is a letter, so that a sequence can be written as a string. Punctuation stands for
    // itself, and so do the words T and J.
    enum Kind : char {
        number = 'n',
        signed_number = 's',
        decimal = 'f',
        signed_decimal = 'g',
        meridian = 'p',     // value: 0 or 12 hours
        month = 'm',        // 1 to 12
        weekday = 'w',      // 0 for Sunday
        ordinal = 'o',      // as in "third" and "last"
        unit = 'u',         // how many of `field`
        day_shift = 'y',    // as in "yesterday"
        ago = 'a',          // the sign
        zone = 'z',         // seconds east of Greenwich
        summer_zone = 'Z',  // likewise
        local_zone = 'l',   // tm_isdst
        dst = 'd',
    };
    enum Field { years, months, days, hours, minutes, seconds };

    char kind = 0;
    int64_t value = 0;
    Field field = seconds;
    long nanoseconds = 0;
    size_t digits = 0;
    bool negative = false;
};

// Nothing if a word is unknown or a number too large. NOW tells what the local zone is called.
std::optional<std::vector<DateToken>> split_date(std::string_view text, time_t now);

}  // namespace ac
