// A full-screen command on a terminal whose screen a test can read. Link with test_emulator.
#pragma once

#include <gtest/gtest.h>
#include <termios.h>

#include "tests/support/command.h"

struct VTerm;

namespace ac::test {

// The command leads a session of its own, with TERM=screen unless it says otherwise.
class Emulator {
  public:
    explicit Emulator(Command command, int columns = 80, int rows = 24);
    ~Emulator();
    Emulator(const Emulator&) = delete;
    Emulator& operator=(const Emulator&) = delete;

    pid_t pid() const { return child_; }
    void type(const std::string& keys) const;
    void resize(int columns, int rows);
    void hang_up();

    // These read the command's output until the screen is so. They fail, with the screen, if the
    // command ends first or takes too long.
    testing::AssertionResult until(const std::function<bool()>& is_so);
    testing::AssertionResult shows(const std::string& text);
    // Waits for its end, and returns its status as in Result.
    int wait();

    // As UTF-8, without spaces at their ends.
    Strings lines() const;
    bool has(const std::string& text) const;
    bool is_reversed(int row) const;
    bool has_color() const;
    // All that the command has written.
    const std::string& bytes() const { return bytes_; }
    // Whether the modes, the main screen and the cursor are as they were at first.
    bool is_restored() const;

  private:
    bool read_more();

    int master_ = -1;
    pid_t child_ = -1;
    termios first_modes_{};
    VTerm* terminal_;
    std::string bytes_;
    bool on_alternate_screen_ = false;
    bool shows_cursor_ = true;
};

}  // namespace ac::test
