// Runs batches on several threads, and gives them back in order.
#pragma once

#include <condition_variable>
#include <deque>

#include "common/run/thread_pool.h"
#include "utils/tarx/extract/batch.h"

namespace ac::tarx {

// For the reading thread, which writes too whenever it would otherwise wait.
class Writers {
  public:
    // RETIRE is called on that thread, from submit and drain.
    Writers(Engine& engine, int archive, std::function<void(const Batch&)> retire);
    ~Writers();
    Writers(const Writers&) = delete;
    Writers& operator=(const Writers&) = delete;

    // Returns once there is room for another. Only a FULL batch is worth another thread.
    void submit(std::unique_ptr<Batch> batch, bool full);
    void drain();
    bool has_helpers() const { return helpers_ > 0; }
    void run_now(Script& script, Handover& handover);

    // The last batch not yet retired that uses KEY, or 0.
    uint64_t last_with(uint64_t key) const;

  private:
    enum class State { waiting, running, done };
    struct Slot {
        std::unique_ptr<Batch> batch;
        State state = State::waiting;
    };
    using Lock = std::unique_lock<std::mutex>;

    bool write_one(Job& job, Lock& lock);
    void help(Job& job);
    void retire_down_to(size_t max_batches);

    int archive_;
    std::function<void(const Batch&)> retire_;
    std::unique_ptr<Job> job_;
    unsigned helpers_;
    size_t held_bytes_ = 0;

    std::mutex mutex_;
    std::condition_variable work_;
    std::condition_variable progress_;
    std::deque<Slot> slots_;  // only the reading thread adds and removes
    bool stopping_ = false;
    ThreadPool pool_;
};

}  // namespace ac::tarx
