// This system's users and groups. Any thread may ask. Answers are cached, "none" too, since a
// look-up may read a file or ask a server; the cache's size is bounded.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ac::fs {

std::optional<std::string> user_name(uint32_t uid);
std::optional<std::string> group_name(uint32_t gid);

// NAME may be any bytes. A number is not taken for an id.
std::optional<uint32_t> user_id(std::string_view name);
std::optional<uint32_t> group_id(std::string_view name);

}  // namespace ac::fs
