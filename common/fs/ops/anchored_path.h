#pragma once

#include <string>

#include "common/fs/path.h"

namespace ac::fs {

// A path with no symlink, "." or ".." in it, beneath an open directory.
struct AnchoredPath {
    int anchor = -1;
    std::string path;  // empty for the anchor itself

    const char* c_str() const { return path.empty() ? "." : path.c_str(); }
    AnchoredPath operator/(std::string_view leaf) const { return {anchor, join_path(path, leaf)}; }
    // The root is its own parent, with the leaf ".".
    AnchoredPath parent() const {
        const size_t slash = path.rfind('/');
        return {anchor, slash == std::string::npos ? "" : path.substr(0, slash)};
    }
    const char* leaf() const { return c_str() + (path.rfind('/') + 1); }

    bool operator==(const AnchoredPath&) const = default;
    bool operator<(const AnchoredPath& other) const {
        return anchor != other.anchor ? anchor < other.anchor : path < other.path;
    }
};

}  // namespace ac::fs
