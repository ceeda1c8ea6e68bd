#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

namespace ac::du {

// Names, each followed by a NUL, in blocks that never move.
class NamePool {
  public:
    static constexpr int offset_bits = 38;
    static constexpr uint64_t max_offset = (uint64_t{1} << offset_bits) - 1;
    static constexpr size_t block_bytes = 1 << 20;

    // Returns its offset. Throws Error if it has a NUL, or does not fit in a block.
    uint64_t add(std::string_view name);
    std::string_view at(uint64_t offset) const {
        return blocks_[offset / block_bytes].get() + offset % block_bytes;
    }
    uint64_t bytes() const { return end_; }

  private:
    std::vector<std::unique_ptr<char[]>> blocks_;
    uint64_t end_ = 0;
};

}  // namespace ac::du
