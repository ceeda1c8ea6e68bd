// Reading a member's data.
#pragma once

#include <algorithm>

#include "utils/tarx/archive/bounds.h"
#include "utils/tarx/archive/input.h"
#include "utils/tarx/archive/member.h"

namespace ac::tarx {

// Calls TAKE(bytes, offset in the file) for each piece of a regular member, in order. The bytes lie
// in the input's chunk. Throws StreamError.
void for_each_piece(const Member& member, Input& input, const auto& take) {
    // Moving a few bytes to make a piece whole costs less than a second write.
    constexpr uint64_t whole_up_to = 64 * 1024;
    const auto take_extent = [&](Extent extent) {
        while (extent.size > 0) {
            const std::string_view bytes =
                input.peek(std::min(extent.size, whole_up_to)).substr(0, extent.size);
            if (bytes.empty()) throw StreamError(cut_short);
            take(bytes, extent.offset);
            input.skip(bytes.size());
            extent = {extent.offset + bytes.size(), extent.size - bytes.size()};
        }
    };
    if (!member.sparse) return take_extent({0, member.stored});
    for (const Extent& extent : member.extents) {
        if (extent.size > 0 && !input.skip(-input.position() % block_size))
            throw StreamError(cut_short);
        take_extent(extent);
    }
}

}  // namespace ac::tarx
