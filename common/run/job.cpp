#include "common/run/job.h"

#include <new>

#include "common/run/engine.h"

namespace ac {

Job::Job(Engine& engine, const Backends& kind)
    : engine_(engine),
      kind_(kind),
      handle_(ac_job_create(engine.runtime_.get(), kind.program), ac_job_close) {
    if (!handle_) throw std::bad_alloc();
    window_ = ac_job_window(handle_.get());
    if (engine.asked_ == Mode::bytecode && !ac_job_use_bytecode(handle_.get())) {
        const ac_obstacle* why = ac_job_obstacle(handle_.get());
        throw Unavailable({Mode::bytecode, why->cause, why->remedy});
    }
}

std::optional<Obstacle> Job::try_ring() {
    try {
        if (kind_.uring != nullptr) uring_ = kind_.uring();
        return std::nullopt;
    } catch (const Unavailable& error) {
        return error.obstacle();
    }
}

// Only from the kernel: the module runs nothing under a seccomp filter, so none can object to the
// ring.
void Job::overlap_waits() {
    if (uring_ || kind_.uring == nullptr || ac_job_mode(handle_.get()) != AC_KERNEL) return;
    try {
        uring_ = kind_.uring();
        engine_.took_rings_ = true;
    } catch (const std::exception&) {
        engine_.wants_rings_ = false;
    }
}

void Job::run() {
    if (engine_.is_undecided_) engine_.reconsider(*this);
    if (engine_.wants_rings_) overlap_waits();

    Counts counts;
    if (uring_) {
        uring_->run(window_, counts);
    } else if (engine_.asked_ == Mode::sys) {
        kind_.sys(window_, counts);
    } else if (engine_.asked_ == Mode::libc) {
        kind_.libc(window_, counts);
    } else {
        if (ac_job_run(handle_.get())) return;
        if (engine_.asked_ != Mode::bytecode) throw Unavailable(obstacle());
        throw Error("the bytecode was stopped: " + obstacle().cause);
    }
    ac_runtime_add_counts(engine_.runtime_.get(), counts);
}

}  // namespace ac
