// The unit that sizes are shown in (-B, -h, --si, BLOCK_SIZE), and printing in it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "common/format/number.h"

namespace ac {

struct BlockSize {
    uint64_t bytes = 1024;    // never 0; 1 if human_base is set
    unsigned human_base = 0;  // 1024 or 1000 to choose a unit for each size
    bool grouped = false;     // with LC_NUMERIC's thousands separators
    char suffix[4] = {};      // follows every number, such as "KiB"

    static constexpr BlockSize human_readable() { return {1, 1024}; }
    static constexpr BlockSize si() { return {1, 1000}; }

    // What du --inodes makes of this unit: counts are not divided, but -h still scales them.
    BlockSize for_counts() const;

    bool operator==(const BlockSize&) const = default;
};

// The argument of -B or --block-size. Pass a failure to number_error.
Parsed<BlockSize> parse_block_size(std::string_view spec);

// The unit from the first that is set of `tool_variable` (such as "DU_BLOCK_SIZE"), BLOCK_SIZE and
// BLOCKSIZE. A bad value is no error: as much of it as makes sense counts. The default is 1024, or
// 512 under POSIXLY_CORRECT.
BlockSize block_size_from_environment(const char* tool_variable);

// Both round up.
void append_size(std::string& out, uint64_t bytes, const BlockSize& unit);
void append_blocks(std::string& out, uint64_t blocks_of_512, const BlockSize& unit);

}  // namespace ac
