// Paths as GNU ls spells them.
#pragma once

#include <string>
#include <string_view>

namespace ac::lsx {

// Makes PATH that of a file in it, as in a heading: "a//" becomes "a/name".
void descend(std::string& path, std::string_view name);

// The path of a file as in a diagnostic: "a//name", and "name" alone in ".".
std::string path_in_message(std::string_view directory, std::string_view name);

}  // namespace ac::lsx
