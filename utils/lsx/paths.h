// Paths as GNU ls spells them.
#pragma once

#include <string>
#include <string_view>

namespace ac::lsx {

// Makes PATH that of a file in it, as in a heading: "a//" becomes "a/name".
void descend(std::string& path, std::string_view name);

// The path of a file as in a diagnostic: "a//name", and "name" alone in ".".
std::string path_in_message(std::string_view directory, std::string_view name);

// PATH from the root, without links, "." or "..". It need not exist. A relative one starts at the
// canonical directory FROM.
std::string canonical_path(std::string from, std::string_view path);

}  // namespace ac::lsx
