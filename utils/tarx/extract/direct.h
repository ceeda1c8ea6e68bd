// The rare changes that the reading thread makes by itself, once the plan is drained. Like a
// script, they follow no symlink. Each returns 0 or an errno.
#pragma once

#include <sys/stat.h>

#include "utils/tarx/archive/member.h"
#include "utils/tarx/extract/place.h"

namespace ac::tarx {

inline bool is_same_file(const struct statx& one, const struct statx& other) {
    return one.stx_ino == other.stx_ino && one.stx_dev_major == other.stx_dev_major &&
           one.stx_dev_minor == other.stx_dev_minor;
}

// The leaf "." is only emptied, if RECURSIVE.
int remove_now(const Place& directory, const std::string& leaf, bool recursive);

int change_mode_now(const Place& place, uint32_t mode);

// For a member that cannot be opened.
int set_attribute_now(const Place& directory, const std::string& leaf,
                      const ExtendedAttribute& attribute);

}  // namespace ac::tarx
