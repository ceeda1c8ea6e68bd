#pragma once

#include <chrono>
#include <string_view>

#include "common/io/terminal.h"
#include "utils/du/usage.h"

namespace ac::du {

// The count so far, on stderr: one line that is drawn over on a terminal, else a line a second.
class Progress {
  public:
    using Time = std::chrono::nanoseconds;

    void show(Time now, const Usage& so_far, std::string_view path);
    // Makes way for other output.
    void erase();
    void finish(const Usage& total);

  private:
    std::optional<TerminalSize> terminal_ = terminal_size(2);
    Time next_{};
    bool on_screen_ = false;
};

}  // namespace ac::du
