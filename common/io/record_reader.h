#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace ac {

// Splits a stream into records at a delimiter, in bounded memory. Taking what has arrived is apart
// from waiting for more, so that a caller can first deal with what it has.
class RecordReader {
  public:
    struct Record {
        std::string_view bytes;  // good until the next refill
        bool cut = false;        // it was longer than the limit; these are its first bytes
    };

    RecordReader(int fd, char delimiter, size_t limit);

    // The next record, if it has arrived. The last needs no delimiter.
    std::optional<Record> next();
    // Waits for more bytes. Call it only when next() has nothing. Returns false once the input has
    // ended and every record is taken.
    bool refill();

    // Of the last record, from 1.
    uint64_t number() const { return number_; }
    // The errno that ended the input, or 0.
    int error() const { return error_; }

  private:
    using Clock = std::chrono::steady_clock;

    void let_input_gather();

    int fd_;
    bool is_pipe_;
    char delimiter_;
    size_t limit_;
    std::vector<char> buffer_;
    size_t start_ = 0;
    size_t end_ = 0;
    uint64_t number_ = 0;
    int error_ = 0;
    bool ended_ = false;
    bool skipping_ = false;  // the rest of a record that was cut
    Clock::time_point last_read_ = Clock::now();
    Clock::duration pause_{};
};

}  // namespace ac
