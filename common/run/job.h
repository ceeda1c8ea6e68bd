#pragma once

#include <memory>
#include <optional>

#include "common/run/backends.h"
#include "common/run/mode.h"
#include "libanycall/job.h"

namespace ac {

class Engine;

// A program with its window, for one thread: libanycall's job, and the tools' other back ends. Get
// one from the Engine.
class Job {
  public:
    Job(Engine& engine, const Backends& kind);

    template <typename Layout>
    Layout& window() {
        return *static_cast<Layout*>(window_);
    }

    // Serves the request in the window to its end, whatever signals come meanwhile. Throws
    // Unavailable if the anycall mode was asked for and is lost, and Error at a violation in the
    // bytecode mode.
    void run();

  private:
    friend class Engine;

    // Why the job is not in the kernel.
    Obstacle obstacle() const { return kernel_obstacle(*ac_job_obstacle(handle_.get())); }
    // Moves to a ring if the kind has one, or returns why that failed.
    std::optional<Obstacle> try_ring();
    void overlap_waits();

    Engine& engine_;
    const Backends& kind_;
    const std::unique_ptr<ac_job, decltype(&ac_job_close)> handle_;
    void* window_ = nullptr;
    std::unique_ptr<UringExecutor> uring_;
};

}  // namespace ac
