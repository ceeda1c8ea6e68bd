// Shares a loop over a big directory among threads.
#pragma once

#include <cstddef>
#include <functional>

namespace ac::lsx {

// COUNT items, cut into one slice for each thread that is worth starting.
class Slices {
  public:
    // Starting a thread for fewer items than this costs more than it saves.
    static constexpr size_t min_items = 8192;

    Slices(size_t count, unsigned threads);

    size_t size() const { return slices_; }
    // Where a slice starts, and so where the one before it ends.
    size_t start(size_t slice) const { return count_ * slice / slices_; }

    // Calls work(slice, begin, end) for every slice at once.
    void run(const std::function<void(size_t, size_t, size_t)>& work) const;

  private:
    size_t count_;
    size_t slices_;
};

}  // namespace ac::lsx
