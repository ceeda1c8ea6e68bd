// The compressed bytes that wait to be decoded.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string_view>

#include "utils/tarx/decode/source.h"

namespace ac::tarx {

class InputBuffer {
  public:
    InputBuffer(std::string_view head, Source& raw)
        : raw_(raw), buffer_(new char[head.size() + read_size]), end_(head.size()) {
        std::ranges::copy(head, buffer_.get());
    }

    char* data() const { return buffer_.get() + next_; }
    size_t size() const { return end_ - next_; }
    void consume(size_t count) {
        next_ += count;
        consumed_ += count;
    }
    uint64_t consumed() const { return consumed_; }

    // Waits for more bytes. Returns false at the end. Only a few may be left from before.
    bool fill() {
        if (ended_) return false;
        std::memmove(buffer_.get(), data(), size());
        end_ -= next_;
        next_ = 0;
        const size_t got = raw_.read(buffer_.get() + end_, read_size - end_);
        end_ += got;
        ended_ = got == 0;
        return !ended_;
    }
    bool poll_input() { return ended_ || raw_.poll_input(); }

    // Waits for the next COUNT bytes, which are few. Returns fewer only at the end.
    std::string_view peek(size_t count) {
        while (size() < count && fill()) continue;
        return {data(), std::min(count, size())};
    }

    // Passes over zero bytes, and counts them.
    size_t skip_zeros() {
        size_t count = 0;
        for (; !peek(1).empty() && *data() == 0; ++count) consume(1);
        return count;
    }

  private:
    static constexpr size_t read_size = 128 * 1024;

    Source& raw_;
    std::unique_ptr<char[]> buffer_;
    size_t next_ = 0;
    size_t end_;
    uint64_t consumed_ = 0;
    bool ended_ = false;
};

}  // namespace ac::tarx
