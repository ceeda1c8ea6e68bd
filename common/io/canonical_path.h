// In place of realpath, which fails on a host that answers faccessat2 with EPERM.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ac {

// Nothing, with errno, if it is gone.
std::optional<std::string> working_directory();

// PATH from the root, without links, "." or "..". It need not exist. A relative one starts at the
// canonical directory FROM.
std::string canonical_path(std::string from, std::string_view path);

}  // namespace ac
