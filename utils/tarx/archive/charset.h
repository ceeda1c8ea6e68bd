// Names in pax headers are UTF-8, whatever the locale of whoever wrote them.
#pragma once

#include <string>
#include <string_view>

namespace ac::tarx {

// In the locale's character set. A name that this cannot hold, or that is not UTF-8, keeps its
// bytes.
std::string from_utf8(std::string_view name);

}  // namespace ac::tarx
