#pragma once

#include <string>

namespace ac::tarx {

// A path with no symlink, "." or ".." in it, beneath an open directory.
struct Place {
    int anchor = -1;
    std::string path;  // empty for the anchor itself

    const char* c_str() const { return path.empty() ? "." : path.c_str(); }
    Place operator/(std::string_view leaf) const {
        return {anchor, std::string(path).append(path.empty() ? "" : "/").append(leaf)};
    }
    // The root is its own parent, with the leaf ".".
    Place parent() const {
        const size_t slash = path.rfind('/');
        return {anchor, slash == std::string::npos ? "" : path.substr(0, slash)};
    }
    const char* leaf() const { return c_str() + (path.rfind('/') + 1); }

    bool operator==(const Place&) const = default;
    bool operator<(const Place& other) const {
        return anchor != other.anchor ? anchor < other.anchor : path < other.path;
    }
};

}  // namespace ac::tarx
