// What a file adds to a directory's size, as GNU's du counts it.
#pragma once

#include <sys/stat.h>

#include <algorithm>
#include <cstdint>
#include <limits>

#include "common/fs/filter.h"

namespace ac::fs {

// Where a sum stops.
inline constexpr uint64_t too_large = std::numeric_limits<uint64_t>::max();

inline void add_capped(uint64_t& sum, uint64_t more) {
    if (__builtin_add_overflow(sum, more, &sum)) sum = too_large;
}

inline uint64_t bytes_of_blocks(uint64_t blocks) {
    constexpr uint64_t block_bytes = 512;
    return blocks > too_large / block_bytes ? too_large : blocks * block_bytes;
}

inline uint64_t apparent_size(const walk_entry& entry) {
    if (!S_ISREG(entry.mode) && !S_ISLNK(entry.mode)) return 0;
    return std::max<int64_t>(static_cast<int64_t>(entry.size), 0);
}

// Has a walk add up the files with at most that many links, instead of visiting them.
inline Filter totals_of_files(int64_t max_links) {
    Filter filter;
    filter.start_at(filter.range(WALK_LINKS, 0, max_links, Filter::omit, Filter::keep));
    return filter;
}

}  // namespace ac::fs
