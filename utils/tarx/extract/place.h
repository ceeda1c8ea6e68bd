#pragma once

#include <string>

namespace ac::tarx {

// A path with no symlink, "." or ".." in it, beneath an open directory.
struct Place {
    int anchor = -1;
    std::string path;  // empty for the anchor itself

    const char* c_str() const { return path.empty() ? "." : path.c_str(); }
    bool operator==(const Place&) const = default;
    bool operator<(const Place& other) const {
        return anchor != other.anchor ? anchor < other.anchor : path < other.path;
    }
};

}  // namespace ac::tarx
