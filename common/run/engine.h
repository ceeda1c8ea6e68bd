#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "common/run/descriptor_budget.h"
#include "common/run/job.h"
#include "common/run/thread_limits.h"
#include "libanycall/runtime.h"

namespace ac {

// Chooses the mode for a process, and hands its threads their jobs. Whether a job's program runs in
// the kernel or natively is then up to libanycall's runtime. The engine must outlive its jobs.
class Engine {
  public:
    // KINDS are all that the tool may run; the first decides whether it has a uring mode. Throws
    // Unavailable if a mode was asked for and cannot be had.
    Engine(const RunOptions& options, const std::vector<const Backends*>& kinds);

    Mode mode() const { return mode_; }
    // Why auto did not take a better mode, best first.
    const std::vector<Obstacle>& obstacles() const { return obstacles_; }

    // See ThreadLimits.
    unsigned threads() const { return limits_.threads(); }
    unsigned threads_within_quota() { return limits_.threads_within_quota(); }
    unsigned threads_when_waiting(unsigned threads) const {
        return limits_.threads_when_waiting(threads);
    }
    bool still_affords(unsigned threads) const { return limits_.still_affords(threads); }

    DescriptorBudget& descriptors() { return descriptors_; }

    // Says that the jobs wait for storage. A ring overlaps the waits, where an AnyCall takes them
    // one by one, so under auto the jobs that have a uring mode move to it.
    void overlap_waits() { wants_rings_ = asked_ == Mode::automatic; }

    // A job for the calling thread, which the work cannot do without.
    std::unique_ptr<Job> job(const Backends& kind);
    // One for a thread that only adds speed: null when memory or descriptors have run out.
    std::unique_ptr<Job> spare_job(const Backends& kind);

    // Prints the line for --stats, if that was given.
    void report(uint64_t items);

  private:
    friend class Job;

    // Returns the job that has proved that the mode works.
    std::unique_ptr<Job> start(const RunOptions& options);
    // Takes MODE if it works for JOB, and otherwise returns why not. It does not throw that, since
    // a first exception costs a small task 0.1 ms.
    std::optional<Obstacle> try_mode(Mode mode, Job& job);
    void take_best_mode(Job& job);
    // For RunOptions::may_be_small: takes the best mode once there has been work enough.
    void reconsider(Job& job);

    DescriptorBudget descriptors_;
    const bool stats_;
    const Backends* const first_kind_;
    const Mode asked_;
    const std::vector<const ac_program*> programs_;
    const std::unique_ptr<ac_runtime, decltype(&ac_runtime_destroy)> runtime_;
    std::atomic<Mode> mode_ = Mode::burst;
    std::atomic<bool> is_undecided_ = false;
    std::atomic<bool> wants_rings_ = false;
    std::atomic<bool> took_rings_ = false;

    std::mutex mutex_;  // for these three
    std::string why_;
    std::vector<Obstacle> obstacles_;
    std::optional<std::string> why_no_ring_;  // for a later job, in the uring mode

    // These come last: start() needs all the above, and the limits allow for its window.
    std::unique_ptr<Job> first_job_;  // kept for the first thread that asks
    ThreadLimits limits_;
};

}  // namespace ac
