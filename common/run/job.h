#pragma once

#include <memory>

#include "common/run/backends.h"
#include "common/run/mode.h"
#include "common/run/window.h"

namespace ac {

class Engine;

// One thread's window, and the means to run the job in it. Get one from the Engine.
class Job {
  public:
    // Throws Unavailable.
    Job(Engine& engine, const Backends& kind, Mode mode);
    ~Job();
    Job(const Job&) = delete;
    Job& operator=(const Job&) = delete;

    template <typename Layout>
    Layout& window() {
        return *static_cast<Layout*>(window_.data());
    }

    // Runs the job to its end, whatever signals come meanwhile.
    void run();

  private:
    void pin();
    void move_on_if_worthwhile();
    void take_ring();
    void run_in_kernel(Counts& counts);

    Engine& engine_;
    const Backends& kind_;
    Mode mode_;
    bool provisional_;  // the engine may yet find a better mode
    Window window_;
    uint32_t pinned_ = 0;
    std::unique_ptr<UringExecutor> uring_;
};

}  // namespace ac
