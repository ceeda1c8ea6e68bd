// Times in the formats of GNU's date, du --time-style=+FORMAT and ls, following TZ and LC_TIME.
#pragma once

#include <cstddef>
#include <ctime>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/format/time_field.h"

namespace ac {

constexpr long nanoseconds_per_second = 1'000'000'000;

// Parses its format once, and remembers the text of the last second, since files that are listed
// together were often written together. Give each thread its own copy.
class TimestampFormatter {
  public:
    enum class Zone { local, utc };

    explicit TimestampFormatter(std::string_view format, Zone zone = Zone::local);

    // If the year is too large to represent, appends the count of seconds, as du and ls do, and
    // returns false.
    bool append(std::string& out, timespec time);

  private:
    struct Part {
        TimeField field;
        std::string literal;  // follows the field
    };
    // Where a %N goes in the remembered text.
    struct Gap {
        size_t offset;
        size_t part;
    };

    bool remember(time_t second);

    Zone zone_;
    std::string prefix_;
    std::vector<Part> parts_;

    std::optional<time_t> second_;
    std::string text_;
    std::vector<Gap> gaps_;
};

// du's warning when append fails: "time '99999999999999999' is out of range".
std::string time_range_error(time_t seconds);

}  // namespace ac
