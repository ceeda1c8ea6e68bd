#include "common/run/job.h"

#include "common/run/engine.h"

namespace ac {

Job::Job(Engine& engine, const Backends& kind, Mode mode)
    : engine_(engine),
      kind_(kind),
      mode_(mode == Mode::uring && kind.uring == nullptr ? Mode::burst : mode),
      provisional_(engine.starts_small_ && mode == Mode::burst),
      window_(kind.program->window_size) {
    if (mode_ == Mode::anycall) pin();
    if (mode_ == Mode::uring) uring_ = kind.uring();
}

Job::~Job() {
    if (pinned_ == 0) return;
    if (const auto device = engine_.device_.lock()) device->unpin(pinned_);
}

void Job::pin() {
    const auto device = engine_.device_.lock();
    if (device) pinned_ = device->pin(window_, kind_.program);
    mode_ = device ? Mode::anycall : Mode::burst;
}

void Job::move_on_if_worthwhile() {
    const std::optional<Mode> mode = engine_.reconsider();
    provisional_ = !mode;
    if (mode != Mode::anycall) return;
    try {
        pin();
    } catch (const Unavailable& error) {
        engine_.fall_back(error);
    }
}

// The module runs nothing under a seccomp filter, so none can object to the ring.
void Job::take_ring() {
    try {
        uring_ = kind_.uring();
        mode_ = Mode::uring;
        engine_.took_rings_ = true;
    } catch (const std::exception&) {
        engine_.wants_rings_ = false;
    }
}

void Job::run() {
    if (provisional_) move_on_if_worthwhile();
    if (mode_ == Mode::anycall && kind_.uring != nullptr && engine_.wants_rings_) take_ring();
    Counts counts;
    switch (mode_) {
        case Mode::anycall: run_in_kernel(counts); break;
        case Mode::uring: uring_->run(window_.data(), counts); break;
        case Mode::sys: kind_.sys(window_.data(), counts); break;
        case Mode::libc: kind_.libc(window_.data(), counts); break;
        default: ac_run_natively(kind_.program, window_.data(), &counts);
    }
    engine_.transitions_ += counts.transitions;
    engine_.kernel_calls_ += counts.kernel_calls;
}

void Job::run_in_kernel(Counts& counts) {
    try {
        while (const auto device = engine_.device_.lock()) {
            if (device->run(*kind_.program, pinned_, counts) == AC_DONE) return;
        }
    } catch (const Unavailable& error) {
        engine_.fall_back(error);
    }
    // The programs were unloaded, or a policy or audit rules came. The native twin resumes the
    // same window.
    mode_ = Mode::burst;
    ac_run_natively(kind_.program, window_.data(), &counts);
}

}  // namespace ac
