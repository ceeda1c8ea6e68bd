#pragma once

#include <sys/stat.h>

#include "utils/tarx/archive/member.h"

namespace ac::tarx {

inline bool has_holes(const struct stat& status) { return status.st_blocks * 512 < status.st_size; }

// Where the first SIZE bytes of a file have data, and last an extent that ends at SIZE. Unless it
// may SEEK for them, or if the file system cannot, it reads the file for blocks that are not zeros.
std::vector<Extent> find_extents(int fd, uint64_t size, bool seek);

}  // namespace ac::tarx
