// A JSON file as a series of events. Strings keep their bytes, valid UTF-8 or not. It takes a fixed
// stack at any depth, and never holds the whole text.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "common/io/diagnostics.h"

namespace ac::du {

struct JsonEvent {
    enum Kind {
        null,
        boolean,
        number,
        string,
        key,
        start_object,
        end_object,
        start_array,
        end_array
    };

    Kind kind;
    std::string_view text;  // a number as it was written, and "true" or "false" for a boolean
};

// The text is not JSON, or the caller wants no more of it.
class JsonError : public Error {
  public:
    using Error::Error;
};

class JsonFile {
  public:
    explicit JsonFile(int fd) : fd_(fd) {}

    // The first bytes, until parse() is called. Both throw std::system_error if a read fails.
    std::string_view start();
    void parse(const std::function<void(const JsonEvent&)>& take);

    uint64_t offset() const { return buffer_offset_ + next_; }
    // Whether the parser has wanted more than there is.
    bool ran_out() const { return buffer_.empty(); }

  private:
    class Stream;

    void fill();

    int fd_;
    std::string buffer_;
    size_t next_ = 0;
    uint64_t buffer_offset_ = 0;
    uint64_t last_event_offset_ = 0;
};

}  // namespace ac::du
