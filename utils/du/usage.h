#pragma once

#include <cstdint>
#include <limits>
#include <utility>

namespace ac::du {

// What some files come to.
struct Usage {
    // Where a sum stops. GNU prints it as "Infinity".
    static constexpr uint64_t too_large = std::numeric_limits<uint64_t>::max();

    uint64_t bytes = 0;
    uint64_t inodes = 0;
    std::pair<int64_t, int64_t> latest = {std::numeric_limits<int64_t>::min(), -1};  // s and ns

    Usage& operator+=(const Usage& more) {
        if (__builtin_add_overflow(bytes, more.bytes, &bytes)) bytes = too_large;
        inodes += more.inodes;
        if (more.latest > latest) latest = more.latest;
        return *this;
    }

    uint64_t amount(bool of_inodes) const { return of_inodes ? inodes : bytes; }
};

}  // namespace ac::du
