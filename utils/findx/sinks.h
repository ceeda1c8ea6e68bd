// Where the actions print: standard output, and the files of -fprint and its kin.
#pragma once

#include <forward_list>
#include <string>

#include "common/fs/directory.h"

namespace ac::findx {

// A failed write throws Error.
class Sink {
  public:
    Sink(int fd, std::string name, fs::FileId id = {});

    bool is_standard_output() const;
    bool is_terminal() const { return is_terminal_; }

    // Append to this, then call wrote().
    std::string& text() { return text_; }
    void wrote() {
        if (text_.size() >= flush_size_) flush();
    }
    void flush();

  private:
    friend class Sinks;

    int fd_;
    std::string name_;
    fs::FileId id_;
    bool is_terminal_;
    size_t flush_size_;
    std::string text_;
};

class Sinks {
  public:
    Sinks();

    Sink& standard_output() { return *standard_output_; }
    // Creates or empties the file. All names for one file give one sink. Throws Error.
    Sink& open(const std::string& path);

    // Prints a diagnostic in its place among the output.
    void warn(std::string_view message);
    // The same, and makes the exit status 1.
    void fail(std::string_view message);
    void fail_silently() { failed_ = true; }
    bool failed() const { return failed_; }

    void flush();
    // Also closes: some file systems report a full disk only then.
    void finish();

  private:
    std::forward_list<Sink> all_;
    Sink* standard_output_;
    bool failed_ = false;
};

}  // namespace ac::findx
