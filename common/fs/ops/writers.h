// Runs batches on several threads, and gives them back in order.
#pragma once

#include <optional>

#include "common/fs/ops/batch.h"
#include "common/run/thread_pool.h"

namespace ac::fs {

// For the planning thread, which writes too whenever it would otherwise wait.
class Writers {
  public:
    // RETIRE is called on that thread, from submit and drain.
    Writers(Engine& engine, std::function<void(const Batch&)> retire);
    // Waits for the batches that are running, and drops the others.
    ~Writers() { queue_.stop(); }
    Writers(const Writers&) = delete;
    Writers& operator=(const Writers&) = delete;

    // Batches come in the order of their numbers, from 1. Returns once there is room for another.
    // Only a FULL batch is worth another thread.
    void submit(std::unique_ptr<Batch> batch, bool full);
    void drain() { retire_down_to(0); }
    bool has_helpers() const { return max_helpers() > 0; }
    void run_now(Script& script, ResumeState& state);

    // The last batch not yet retired that uses KEY, or 0.
    Ticket last_with(uint64_t key) const;

  private:
    unsigned max_helpers() const { return share_ ? share_->threads() - 1 : 0; }
    void retire_down_to(size_t max_batches);

    std::function<void(const Batch&)> retire_;
    std::unique_ptr<Job> job_;
    std::optional<DescriptorBudget::Share> share_;
    size_t held_bytes_ = 0;
    OrderedQueue<std::unique_ptr<Batch>> queue_;
    ThreadPool pool_;
};

}  // namespace ac::fs
