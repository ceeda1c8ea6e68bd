#pragma once

#include <atomic>
#include <climits>
#include <optional>

namespace ac {

// How many threads a tool should use.
class ThreadLimits {
  public:
    // FIXED is a count that the user or the mode has set. Only a lack of address space lowers it.
    explicit ThreadLimits(std::optional<unsigned> fixed);

    // How many threads should work, at most.
    unsigned threads() const { return threads_; }
    // The same within the cgroup's CPU quota. The first call reads files, which a small task would
    // feel.
    unsigned threads_within_quota();
    // How many are welcome in place of THREADS while they mostly wait for a disk or a network.
    unsigned threads_when_waiting(unsigned threads) const;
    // Whether the work so far has left address space enough for that many.
    bool still_affords(unsigned threads) const;

  private:
    bool is_fixed_;
    unsigned threads_;
    unsigned max_threads_ = UINT_MAX;  // that the address space allowed at first
    std::atomic<unsigned> within_quota_ = 0;
};

}  // namespace ac
