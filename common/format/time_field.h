// One % conversion of a time format. Tools use TimestampFormatter, which is built from these.
#pragma once

#include <ctime>
#include <string>
#include <string_view>

namespace ac {

struct TimeField {
    char conversion = 0;      // 0 if GNU does not know it, and prints `source` instead
    char modifier = 0;        // E or O
    char pad = 0;             // the last of the flags _ - 0 +
    bool upper = false;       // the flag ^
    bool other_case = false;  // the flag #
    int width = -1;
    int colons = 0;
    std::string source;
};

// Reads the field at the start of `format`, which is a '%'. It is `source.size()` bytes long.
TimeField parse_time_field(std::string_view format);

// Any field but %N. `local` is `seconds` in the local zone.
void append_time_field(std::string& out, const TimeField& field, time_t seconds, const tm& local);

// The field %N.
void append_nanoseconds(std::string& out, const TimeField& field, long nanoseconds);

}  // namespace ac
