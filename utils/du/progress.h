#pragma once

#include <string_view>

#include "common/io/live_line.h"
#include "utils/du/usage.h"

namespace ac::du {

// The count so far, on stderr.
class Progress {
  public:
    using Time = LiveLine::Time;

    void show(Time now, const Usage& so_far, std::string_view path);
    // Makes way for other output.
    void erase() { line_.erase(); }
    void finish(const Usage& total);

  private:
    LiveLine line_;
};

}  // namespace ac::du
