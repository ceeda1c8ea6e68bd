#pragma once

#include <unistd.h>

#include <functional>
#include <string>
#include <string_view>

namespace ac {

// Buffered standard output, for one thread at a time. A failed write throws Error.
class Output {
  public:
    Output() = default;
    // For text that must keep out of the way of data on standard output.
    explicit Output(int fd) : fd_(fd) {}

    // Append to this, then call wrote().
    std::string& text() { return text_; }
    void wrote() {
        if (text_.size() >= flush_size) flush();
    }

    void write(std::string_view bytes) {
        text_.append(bytes);
        wrote();
    }
    void flush();

    // For a tool whose work matters more than its words: only finish() throws then.
    void defer_errors() { defers_errors_ = true; }

    // For a live line on the terminal: HOOK runs before any text or diagnostic goes out.
    void before_flush(std::function<void()> hook) { before_flush_ = std::move(hook); }

    // Prints a diagnostic in its place among the output, for those who read both together.
    void warn(std::string_view message);

    // Flushes, and closes standard output: some file systems report a full disk only then.
    void finish();

  private:
    static constexpr size_t flush_size = 60 * 1024;
    int fd_ = STDOUT_FILENO;
    std::string text_;
    std::function<void()> before_flush_;
    bool defers_errors_ = false;
    int error_ = 0;
};

}  // namespace ac
