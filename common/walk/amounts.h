// What a file adds to a directory's size, as GNU's du counts it.
#pragma once

#include <sys/stat.h>

#include <algorithm>
#include <cstdint>
#include <limits>

#include "bpf/walk.h"

namespace ac::walk {

// Where a sum stops.
inline constexpr uint64_t too_large = std::numeric_limits<uint64_t>::max();

inline void add_capped(uint64_t& sum, uint64_t more) {
    if (__builtin_add_overflow(sum, more, &sum)) sum = too_large;
}

inline uint64_t apparent_size(const walk_entry& entry) {
    if (!S_ISREG(entry.mode) && !S_ISLNK(entry.mode)) return 0;
    return std::max<int64_t>(static_cast<int64_t>(entry.size), 0);
}

}  // namespace ac::walk
