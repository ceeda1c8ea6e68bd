// The time column of the long format.
#pragma once

#include <array>
#include <ctime>
#include <optional>
#include <string>
#include <vector>

#include "common/format/timestamp.h"

namespace ac::lsx {

struct TimeStyle {
    std::string distant = "%b %e  %Y";
    std::string recent = "%b %e %H:%M";  // for the past six months
};

// From the value of --time-style or TIME_STYLE, which may be null. Throws Error.
TimeStyle parse_time_style(const char* style);

// For one thread.
class TimeColumn {
  public:
    explicit TimeColumn(const TimeStyle& style);

    void append(std::string& out, timespec time);
    void append_unknown(std::string& out) { append_instead(out, "?"); }

  private:
    // One formatter, or one for each month where the months' names need padding to line up.
    using Formatters = std::vector<TimestampFormatter>;

    static bool try_append(Formatters& formatters, std::string& out, timespec time);
    bool is_recent(timespec time);
    void append_instead(std::string& out, std::string_view text);

    Formatters distant_;
    Formatters recent_;
    timespec now_ = {};
};

}  // namespace ac::lsx
