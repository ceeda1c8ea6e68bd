#pragma once

#include <cstddef>
#include <string_view>

#include "common/io/diagnostics.h"

namespace ac::tarx {

// A stream that cannot be read on: an I/O error, or compressed data that is damaged or cut short.
class StreamError : public Error {
  public:
    using Error::Error;
};

// A read that waits this long has stalled, and tarx completes the work that it has in hand.
constexpr int stall_milliseconds = 20;

// A stream of bytes: the archive's file, or a decoder on top of it.
class Source {
  public:
    virtual ~Source() = default;

    // Up to SIZE bytes, and none only at the end. A decoder returns what it has before it waits
    // for more input, and before it throws StreamError.
    virtual size_t read(char* into, size_t size) = 0;

    // False if read would have to wait, as on an empty pipe. A decoder that has work under way
    // reads ahead only while this holds.
    virtual bool poll_input() { return true; }

    // Called once the archive's end marker has been read. Throws StreamError if the rest of the
    // stream is not in order.
    virtual void finish() {}

    // After finish: what the user should be told though it is no error, or nothing.
    virtual std::string_view warning() const { return {}; }
};

}  // namespace ac::tarx
