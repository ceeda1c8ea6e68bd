// Paths as text. Nothing here asks the file system.
#pragma once

#include <string>
#include <string_view>

namespace ac::fs {

// Adds a name to a path, with a slash unless the path is empty or ends with one.
inline void append_component(std::string& path, std::string_view name) {
    if (!path.empty() && path.back() != '/') path += '/';
    path += name;
}

inline std::string join_path(std::string_view directory, std::string_view name) {
    std::string path(directory);
    append_component(path, name);
    return path;
}

// An operand as GNU's tools show it: of several slashes at its end, one is left.
constexpr std::string_view trim_slashes(std::string_view operand) {
    if (operand == "//") return operand;
    while (operand.ends_with("//")) operand.remove_suffix(1);
    return operand;
}

// Without the slashes after it. Empty for the root.
constexpr std::string_view last_component(std::string_view path) {
    path = path.substr(0, path.find_last_not_of('/') + 1);
    return path.substr(path.rfind('/') + 1);
}

}  // namespace ac::fs
