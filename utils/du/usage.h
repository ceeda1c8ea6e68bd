#pragma once

#include <cstdint>
#include <limits>
#include <utility>

#include "common/fs/amounts.h"

namespace ac::du {

// What some files come to.
struct Usage {
    uint64_t bytes = 0;
    uint64_t inodes = 0;
    std::pair<int64_t, int64_t> latest = {std::numeric_limits<int64_t>::min(), -1};  // s and ns

    Usage& operator+=(const Usage& more) {
        fs::add_capped(bytes, more.bytes);
        inodes += more.inodes;
        if (more.latest > latest) latest = more.latest;
        return *this;
    }

    uint64_t amount(bool of_inodes) const { return of_inodes ? inodes : bytes; }
};

}  // namespace ac::du
