#pragma once

#include <chrono>
#include <string_view>

#include "common/io/terminal.h"

namespace ac {

// Progress on stderr: one line that is drawn over on a terminal, else a line a second.
class LiveLine {
  public:
    using Time = std::chrono::nanoseconds;

    // The coarse clock, which never costs a system call.
    static Time now();

    bool is_on_terminal() const { return terminal_.has_value(); }
    bool is_due(Time now) const { return now >= next_; }
    void show(Time now, std::string_view text);
    // Makes way for other output.
    void erase();
    // Prints a last line, which stays.
    void leave(std::string_view text);

  private:
    std::optional<TerminalSize> terminal_ = terminal_size(2);
    Time next_{};
    bool on_screen_ = false;
};

}  // namespace ac
