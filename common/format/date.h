// Dates as GNU's tools read them: "2024-02-29 12:00", "2 days ago", "last friday", "@1700000000".
#pragma once

#include <ctime>
#include <optional>
#include <string_view>

namespace ac {

// What TEXT leaves out comes from NOW and from TZ. Nothing if it is not a date. A text that starts
// with TZ="..." changes the environment for a moment, so call this before any thread starts.
std::optional<timespec> parse_date(std::string_view text, timespec now);

}  // namespace ac
