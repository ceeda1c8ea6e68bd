// Where a file is, or is to be.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>

#include <string>

#include "common/fs/directory.h"

namespace ac::cpx {

using Stat = struct stat;
using fs::FileId;
using fs::FileIdHash;

inline FileId id_of(const Stat& status) { return {status.st_dev, status.st_ino}; }

// Calls reach it by a descriptor and a name, so nothing that happens to the path above redirects
// them. The path is for messages.
struct Location {
    int directory = AT_FDCWD;
    std::string name;  // one component, but for an operand
    const Location* parent = nullptr;
    std::string operand;  // the path, if there is no parent

    static Location at(const std::string& path) { return {AT_FDCWD, path, nullptr, path}; }

    const char* c_name() const { return name.c_str(); }
    bool is_operand() const { return parent == nullptr; }
    std::string path() const;
    std::string quoted() const;
    // The same place with another last component.
    Location sibling(std::string_view last) const;

    // Fails with errno.
    bool stat(Stat& status, bool follow) const {
        return fstatat(directory, c_name(), &status, follow ? 0 : AT_SYMLINK_NOFOLLOW) == 0;
    }
    bool stat_parent(Stat& status, bool follow = true) const;
};

// Whether both are the same entry of the same directory.
bool is_same_entry(const Location& one, const Location& other);
// The same, but as GNU cp judges it for its warnings: a symbolic link is not the directory that it
// leads to.
bool is_same_mention(const Location& one, const Location& other);

std::string_view without_trailing_slashes(std::string_view path);
// All that comes before the last component.
std::string_view leading_part(std::string_view path);
// With one slash between them, however many DIRECTORY ends with.
std::string path_in(std::string_view directory, std::string_view name);

}  // namespace ac::cpx
