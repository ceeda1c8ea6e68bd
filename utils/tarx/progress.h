#pragma once

#include "common/io/live_line.h"

namespace ac::tarx {

// For --progress: the bytes of the archive that have been read, their rate and the time left.
class Progress {
  public:
    using Time = LiveLine::Time;

    // A pipe has no TOTAL, and so no bar.
    Progress(std::optional<uint64_t> total, Time start) : total_(total), start_(start) {}

    void show(Time now, uint64_t bytes);
    void erase() { line_.erase(); }
    void finish(Time now, uint64_t bytes);

    std::string text(Time now, uint64_t bytes) const;

  private:
    std::optional<uint64_t> total_;
    Time start_;
    LiveLine line_;
};

}  // namespace ac::tarx
