// A file on its way from the walk into the archive.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>

#include <compare>
#include <string>
#include <vector>

#include "common/fs/extended_attribute.h"
#include "utils/tarx/cli/settings.h"

namespace ac::tarx {

struct Item {
    // Every directory comes twice, with its contents between.
    enum class Type { file, directory, directory_end };

    Type type = Type::file;
    std::string path;
    size_t name_start = 0;  // in the path; 0 for an operand
    int parent = AT_FDCWD;

    // A regular file has no status until it is opened.
    bool must_open = false;
    struct stat status{};
    std::string link_target;
    std::optional<std::string_view> data;  // if it has been read ahead, and then with its status

    std::vector<fs::ExtendedAttribute> attributes;
    int attribute_error = 0;

    bool is_left_out = false;
    const char* failure = nullptr;  // such as "Cannot stat"
    int error = 0;
    // For -v: why the file, or what is in it, is left out.
    std::string note;
    Warning note_type{};

    const char* name() const { return &path[name_start]; }
};

inline std::strong_ordering operator<=>(const timespec& one, const timespec& other) {
    return std::pair(one.tv_sec, one.tv_nsec) <=> std::pair(other.tv_sec, other.tv_nsec);
}
inline bool operator==(const timespec& one, const timespec& other) { return (one <=> other) == 0; }

// For the calls that take AT_SYMLINK_NOFOLLOW.
inline int follow_flags(const Settings& settings) {
    return settings.extract.dereference ? 0 : AT_SYMLINK_NOFOLLOW;
}

// O_NONBLOCK, in case a FIFO has taken the file's place.
inline int open_flags(const Settings& settings) {
    return O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK |
           (settings.extract.dereference ? 0 : O_NOFOLLOW) |
           (settings.create.atime == AtimePreserve::system ? O_NOATIME : 0);
}

}  // namespace ac::tarx
