// The second try at a file's extended attributes, by its whole path, as GNU ls asks for them.
#pragma once

#include <cerrno>
#include <forward_list>
#include <string>

namespace ac::fs {

struct Attributes {
    unsigned found = 0;  // walk_attributes
    int error = 0;
    const char* context = nullptr;
};

// Whether the walker gave this error because the host has neither listxattrat nor /proc, or
// because the file has more attributes than Linux can list.
inline bool needs_path(int error) { return error == ENOSYS || error == E2BIG; }

// The context is kept in STRINGS.
Attributes read_attributes(const std::string& path, bool follow,
                           std::forward_list<std::string>& strings);

}  // namespace ac::fs
