#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <new>

namespace ac::tarx {

// A set in a fixed amount of memory. It may claim a key that was never added, never the reverse.
class Bloom {
  public:
    // calloc, because a small archive should not pay for pages that it never touches.
    explicit Bloom(size_t bytes)
        : size_(bytes / sizeof(Line)), lines_(static_cast<Line*>(calloc(size_, sizeof(Line)))) {
        if (!lines_) throw std::bad_alloc();
    }

    void add(uint64_t key) {
        Line& line = line_of(key);
        for (unsigned word = 0; word < words; word++) line.bits[word] |= bit_of(key, word);
    }

    bool may_have(uint64_t key) const {
        const Line& line = line_of(key);
        for (unsigned word = 0; word < words; word++) {
            if ((line.bits[word] & bit_of(key, word)) == 0) return false;
        }
        return true;
    }

  private:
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

    size_t size_;
    std::unique_ptr<Line[], Free> lines_;
};

}  // namespace ac::tarx
