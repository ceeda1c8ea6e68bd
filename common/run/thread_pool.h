#pragma once

#include <functional>
#include <latch>
#include <list>
#include <mutex>
#include <thread>

#include "common/run/engine.h"

namespace ac {

// The threads that help the calling one. They start only when work is waiting for them, so a small
// task has none, and one that cannot get a thread or a job simply goes with fewer. Every thread of
// a tool is started here.
class ThreadPool {
  public:
    // Each helper calls WORK once, with a job of its own. An exception ends the process.
    ThreadPool(Engine& engine, const Backends& kind, unsigned max_helpers,
               std::function<void(Job&)> work);
    // For work that only computes, and so needs no job. The caller has chosen how many are welcome.
    ThreadPool(unsigned max_helpers, std::function<void()> work);
    ~ThreadPool() { join(); }

    // Starts one more helper, if there is room, and CPU for it. Any thread may call this.
    void grow(bool threads_mostly_wait = false);
    // How many helpers have started.
    size_t size();
    // Waits for every helper; none starts afterwards.
    void join();

  private:
    struct Helper {
        std::latch is_set_up{1};  // by grow(), which holds no lock meanwhile
        std::jthread thread;
    };

    // Null if there is no room.
    Helper* add_helper(bool threads_mostly_wait);
    void help(const Helper& helper);
    void work_with_job(const Backends& kind, const std::function<void(Job&)>& work);

    Engine* engine_ = nullptr;  // if the helpers have jobs
    std::function<void()> work_;
    std::mutex mutex_;
    unsigned room_;
    size_t refused_ = 0;  // helpers that got no thread
    std::list<Helper> helpers_;
};

// Calls work(0) to work(count - 1) on as many threads, the first on this one, and waits for them.
void parallel_for(size_t count, const std::function<void(size_t)>& work);

}  // namespace ac
