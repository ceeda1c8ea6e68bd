// What lsx knows of one file. Sorting and rendering see only this, never the file system.
#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <ctime>
#include <span>
#include <string_view>

namespace ac::lsx {

// What follows the permissions in the long format.
enum class Mark : char { none = ' ', context = '.', acl = '+', unknown = '?' };

// Strings belong to whoever collected the file. Each ends with a NUL, the name too.
struct File {
    std::string_view name;
    const char* target = nullptr;    // of a symbolic link, if it was read
    const char* context = nullptr;   // the security context, if it has one
    const char* location = nullptr;  // the canonical path, for a hyperlink
    uint64_t inode = 0;
    uint64_t size = 0;
    uint64_t blocks = 0;  // of 512 bytes
    uint64_t device = 0;  // that a special file stands for
    timespec time = {};   // the one that was asked for
    uint32_t links = 0;
    uint32_t uid = 0;
    uint32_t gid = 0;
    uint16_t mode = 0;         // without a status, the type alone, or 0 if that is unknown too
    uint16_t target_mode = 0;  // 0 if the link is broken or was not followed
    bool has_status = false;
    bool has_time = false;  // not every file system records births
    bool has_capability = false;
    Mark mark = Mark::none;

    const char* c_name() const { return name.begin(); }
    bool is_device() const { return S_ISCHR(mode) || S_ISBLK(mode); }
    bool is_dot_or_dot_dot() const { return name == "." || name == ".."; }
};

using Files = std::span<const File* const>;

// Sorted files lie all over memory, so a loop over a million of them mostly waits for it. Call this
// on each turn; file_at(n) gives the file that comes n turns later.
inline void prefetch_files(const auto& file_at) {
    const File* far = file_at(16);
    __builtin_prefetch(&far->name);
    __builtin_prefetch(&far->mode);
    __builtin_prefetch(file_at(8)->name.data());
}

constexpr mode_t executable_bits = S_IXUSR | S_IXGRP | S_IXOTH;

}  // namespace ac::lsx
