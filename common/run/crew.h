#pragma once

#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "common/run/engine.h"

namespace ac {

// Whether this thread has slept far more often than locks could explain, since it last asked. The
// cache is cold then, or the file system remote, and more threads overlap the waits.
bool has_waited_for_storage();

// The threads that help the calling one. They start only when work is waiting for them, so a small
// job has none, and one that cannot get a thread or a runner simply goes with fewer.
class Crew {
  public:
    // Each helper calls WORK once, with a runner of its own. An exception ends the process.
    Crew(Engine& engine, const JobKind& kind, unsigned most_helpers,
         std::function<void(Runner&)> work);
    ~Crew() { join(); }

    // Starts one more helper, if there is room, and CPU for it. Any thread may call this.
    void grow(bool threads_mostly_wait = false);
    // How many helpers have started.
    size_t size();
    // Waits for every helper; none starts afterwards.
    void join();

  private:
    void help();

    Engine& engine_;
    const JobKind& kind_;
    std::function<void(Runner&)> work_;
    std::mutex mutex_;
    unsigned room_;
    std::vector<std::jthread> helpers_;
};

}  // namespace ac
