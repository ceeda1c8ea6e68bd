// How pax headers spell names and times.
#pragma once

#include <ctime>
#include <string>
#include <string_view>

namespace ac::tarx {

// From and to the locale's character set. A name that cannot be converted keeps its bytes.
std::string to_utf8(std::string_view name);
std::string from_utf8(std::string_view name);

// Such as "-1.25".
std::string as_seconds(timespec time);

}  // namespace ac::tarx
