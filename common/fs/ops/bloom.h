#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <new>
#include <vector>

namespace ac::fs {

// A set in a fixed amount of memory. It may claim a key that was never added, never the reverse.
class Bloom {
  public:
    explicit Bloom(size_t bytes) : size_(bytes / sizeof(Line)) {}

    void add(uint64_t key) {
        if (lines_) return set_bits(key);
        listed_.push_back(key);
        if (listed_.size() <= max_listed) return;
        lines_.reset(static_cast<Line*>(calloc(size_, sizeof(Line))));
        if (!lines_) throw std::bad_alloc();
        for (const uint64_t one : listed_) set_bits(one);
    }

    bool may_have(uint64_t key) const {
        if (!lines_) return std::ranges::find(listed_, key) != listed_.end();
        const Line& line = line_of(key);
        for (unsigned word = 0; word < words; word++) {
            if ((line.bits[word] & bit_of(key, word)) == 0) return false;
        }
        return true;
    }

  private:
    // The first keys are only listed: in the filter each would cost a small plan two page
    // faults.
    static constexpr size_t max_listed = 512;
    static constexpr unsigned words = 8;
    struct Line {
        uint64_t bits[words];
    };
    struct Free {
        void operator()(Line* lines) const { free(lines); }
    };

    static uint64_t mix(uint64_t key) {
        key = (key ^ key >> 31) * 0x9e3779b97f4a7c15;
        return key ^ key >> 29;
    }
    static uint64_t bit_of(uint64_t key, unsigned word) {
        return uint64_t{1} << (mix(mix(~key)) >> (6 * word)) % 64;
    }
    Line& line_of(uint64_t key) const { return lines_[mix(mix(key)) % size_]; }
    void set_bits(uint64_t key) {
        Line& line = line_of(key);
        for (unsigned word = 0; word < words; word++) line.bits[word] |= bit_of(key, word);
    }

    size_t size_;
    std::vector<uint64_t> listed_;
    std::unique_ptr<Line[], Free> lines_;
};

}  // namespace ac::fs
