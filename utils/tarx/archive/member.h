// One member of an archive, with all its extended headers applied.
#pragma once

#include <cstdint>
#include <ctime>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/fs/extended_attribute.h"

namespace ac::tarx {

// What extraction makes of a member.
enum class Kind {
    file,  // also sparse, contiguous and unknown types
    directory,
    hard_link,
    symlink,
    character_device,
    block_device,
    fifo,
    volume_label,  // nothing is extracted
    continuation,  // the rest of a file from another volume: an error to extract
};

// A stretch of a sparse file that the archive holds data for.
struct Extent {
    uint64_t offset;
    uint64_t size;
};

// The slash of "/" does not count.
inline bool has_trailing_slash(std::string_view name) {
    return name.size() > 1 && name.back() == '/';
}

struct Limit;

struct Member {
    // If it is past one of our limits, only `stored` and the start of the name can be relied on.
    const Limit* exceeded = nullptr;
    Kind kind = Kind::file;
    char type_flag = '0';     // as in the header
    std::string_view format;  // as --format calls it, or "star"
    std::string name;         // as stored, trailing slashes too; no NUL
    std::string link;         // no NUL
    uint32_t mode = 0;        // the low twelve bits
    uint32_t uid = 0;
    uint32_t gid = 0;
    // The names that override the numbers, if this machine knows them. As in GNU tar they are the
    // header block's, never a pax record's, and empty if a pax record gives the number.
    std::string user;
    std::string group;
    timespec modified{};
    std::optional<timespec> accessed;
    std::optional<timespec> changed;
    uint32_t device_major = 0;
    uint32_t device_minor = 0;

    uint64_t size = 0;    // of the file, holes included
    uint64_t stored = 0;  // bytes of data at the input's position, without padding
    // If sparse: the extents, whose sizes add up to no more than `stored`. Each starts on a block.
    // They may overlap, or pass `size`: write them in order, and set the size last.
    bool sparse = false;
    std::vector<Extent> extents;

    std::vector<fs::ExtendedAttribute> attributes;
    std::optional<std::string> access_acl;  // as text
    std::optional<std::string> default_acl;
    std::optional<std::string> security_context;

    // What only a listing shows.
    struct Listed {
        std::string user;  // empty if the archive has no name
        std::string group;
        uint64_t size = 0;               // as the archive states it
        uint64_t block = 0;              // of its header, or of the long name before that
        uint64_t continued_at = 0;       // of a continuation
        const Member* volume = nullptr;  // the label in a pax archive's global header
    } listed;
};

}  // namespace ac::tarx
