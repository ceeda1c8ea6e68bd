// Conversions among the forms of a file's status.
#pragma once

#include <sys/stat.h>

#include "common/fs/walk.h"

namespace ac::fs {

// It has no name and no time.
Entry entry_of(const struct statx& status);

// Both leave st_blksize at 0. The visit's entry must have a status, with STATX_BASIC_STATS.
struct stat stat_of(const Visit& visit);
struct stat stat_of(const struct statx& status);

}  // namespace ac::fs
