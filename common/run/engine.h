#pragma once

#include <atomic>
#include <climits>
#include <mutex>
#include <optional>
#include <vector>

#include "common/run/descriptor_budget.h"
#include "common/run/device.h"
#include "common/run/job.h"

namespace ac {

// Chooses the mode for a process, hands its threads their runners, and keeps the counts.
class Engine {
  public:
    // KINDS are all the jobs that the tool may run; the first decides whether it has a uring mode.
    // Throws Unavailable if a mode was asked for and cannot be had.
    Engine(const RunOptions& options, const std::vector<const Backends*>& kinds);

    Mode mode() const { return mode_; }
    // Why auto did not take a better mode, best first.
    const std::vector<Obstacle>& obstacles() const { return obstacles_; }
    // How many threads should work, at most.
    unsigned threads() const { return threads_; }
    // The same within the cgroup's CPU quota. The first call reads files, which a small job would
    // feel.
    unsigned threads_within_quota();
    // How many are welcome in place of THREADS while they mostly wait for a disk or a network.
    unsigned threads_when_waiting(unsigned threads) const;
    // Whether the work so far has left address space enough for that many.
    bool still_affords(unsigned threads) const;

    DescriptorBudget& descriptors() { return descriptors_; }

    // Says that the jobs wait for storage. A ring overlaps the waits, where an AnyCall takes them
    // one by one, so under auto the runners of a job that has a uring mode move to it.
    void overlap_waits() { wants_rings_ = automatic_; }

    // A runner for the calling thread, which the work cannot do without.
    std::unique_ptr<Job> job(const Backends& kind);
    // One for a thread that only adds speed: null when memory or descriptors have run out.
    std::unique_ptr<Job> spare_job(const Backends& kind);

    // Prints the line for --stats, if that was given.
    void report(uint64_t items);

  private:
    friend class Job;

    // DEVICE is for the anycall mode, and null in the others.
    void start(Mode mode, const std::vector<const Backends*>& kinds,
               std::shared_ptr<const Device> device);
    void start_best(const std::vector<const Backends*>& kinds);
    // For RunOptions::may_be_small: the mode to go on in, once there has been work enough.
    std::optional<Mode> reconsider();
    // Notes that the remaining jobs run in burst, or throws if the mode was asked for.
    void fall_back(const Unavailable& error);

    DescriptorBudget descriptors_;
    bool automatic_ = false;
    bool stats_;
    std::atomic<Mode> mode_ = Mode::burst;
    bool starts_small_ = false;
    std::vector<const Backends*> untried_kinds_;  // until it has reconsidered
    unsigned threads_;
    unsigned max_threads_ = UINT_MAX;  // that the address space allowed at first
    bool threads_are_fixed_;
    std::atomic<unsigned> within_quota_ = 0;
    std::atomic<bool> wants_rings_ = false;
    std::atomic<bool> took_rings_ = false;
    std::string why_;
    std::vector<Obstacle> obstacles_;
    // Runners hold the device only during an ioctl. So once the engine falls back it closes, with
    // all its windows, and the module can be unloaded while the tool goes on.
    std::shared_ptr<const Device> kept_device_;
    std::weak_ptr<const Device> device_;
    // Made to prove that the mode works, and kept for the first thread that asks.
    const Backends* first_kind_;
    std::unique_ptr<Job> first_job_;

    std::mutex mutex_;
    std::optional<Obstacle> fell_back_;
    std::atomic<uint64_t> transitions_ = 0;
    std::atomic<uint64_t> kernel_calls_ = 0;
};

}  // namespace ac
