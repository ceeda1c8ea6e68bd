// Joins rendered texts into the output, and keeps the exit status.
#pragma once

#include "common/io/output.h"
#include "utils/lsx/settings.h"
#include "utils/lsx/text.h"

namespace ac::lsx {

// A failed write throws Error.
class Printer {
  public:
    explicit Printer(const Settings& settings) : settings_(settings) {}

    void print(const Text& text) { print(text, file_offsets_); }
    void print_heading(const Text& text) { print(text, heading_offsets_); }
    void print_blank_line() { print({.bytes = "\n"}); }
    // After each listing, so that a person sees it while the next is being read.
    void show_progress();

    // STATUS is the least that the exit status will be.
    void complain(std::string_view message, int status);

    // Returns the exit status.
    int finish();

  private:
    void print(const Text& text, std::string& offsets);

    const Settings& settings_;
    Output output_;
    int status_ = 0;
    bool used_color_ = false;

    // For --dired.
    uint64_t position_ = 0;
    std::string file_offsets_;
    std::string heading_offsets_;
};

}  // namespace ac::lsx
