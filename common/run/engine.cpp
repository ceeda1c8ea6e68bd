#include "common/run/engine.h"

#include <fmt/core.h>
#include <sys/prctl.h>

#include <algorithm>
#include <utility>

namespace ac {
namespace {

// Opening the device and pinning a window take about as long as this many transitions.
constexpr uint64_t max_calls_when_small = 500;

Mode mode_asked_for(const RunOptions& options, const Backends& kind) {
    const Mode mode = options.mode.value_or(Mode::automatic);
    if (mode != Mode::uring || kind.uring != nullptr) return mode;
    if (options.mode_from_environment) return Mode::automatic;
    throw Unavailable({mode, "only magicgrep has it", "use --mode=auto"});
}

std::vector<const ac_program*> programs_of(const std::vector<const Backends*>& kinds) {
    std::vector<const ac_program*> programs(kinds.size());
    std::ranges::transform(kinds, programs.begin(), &Backends::program);
    return programs;
}

std::optional<unsigned> fixed_threads(const RunOptions& options, Mode mode) {
    if (mode == Mode::sys || mode == Mode::libc) return options.threads.value_or(1);
    return options.threads;
}

}  // namespace

Engine::Engine(const RunOptions& options, const std::vector<const Backends*>& kinds)
    : stats_(options.stats),
      first_kind_(kinds.front()),
      asked_(mode_asked_for(options, *first_kind_)),
      programs_(programs_of(kinds)),
      runtime_(ac_runtime_create(asked_ == Mode::anycall), ac_runtime_destroy),
      first_job_(start(options)),
      limits_(fixed_threads(options, asked_)) {}

std::unique_ptr<Job> Engine::start(const RunOptions& options) {
    if (!runtime_) throw std::bad_alloc();
    auto job = std::make_unique<Job>(*this, *first_kind_);
    if (asked_ != Mode::automatic) {
        if (auto obstacle = try_mode(asked_, *job)) throw Unavailable(std::move(*obstacle));
        why_ = options.mode_from_environment ? "set by ANYCALL_MODE" : "set by --mode";
    } else if (options.may_be_small) {
        is_undecided_ = true;
        why_ = "auto: too little work to look for the module";
    } else {
        take_best_mode(*job);
    }
    return job;
}

std::optional<Obstacle> Engine::try_mode(Mode mode, Job& job) {
    if (mode == Mode::anycall && !ac_runtime_enter_kernel(runtime_.get(), job.handle_.get(),
                                                          programs_.data(), programs_.size())) {
        return job.obstacle();
    }
    if (mode == Mode::uring) {
        // A filter may kill a process that tries io_uring, and would not see the calls made through
        // it.
        if (asked_ == Mode::automatic && prctl(PR_GET_SECCOMP) != 0) {
            return Obstacle{mode, "this process is under a seccomp filter",
                            "ask for the mode by name if the filter allows io_uring"};
        }
        if (auto obstacle = job.try_ring()) return obstacle;
    }
    mode_ = mode;
    return std::nullopt;
}

void Engine::take_best_mode(Job& job) {
    for (const Mode mode : {Mode::anycall, Mode::uring, Mode::burst}) {
        if (mode == Mode::uring && job.kind_.uring == nullptr) continue;
        auto obstacle = try_mode(mode, job);
        if (!obstacle) break;
        obstacles_.push_back(std::move(*obstacle));
    }
    why_ = obstacles_.empty() ? "auto: the module has this build's programs" : "auto";
    for (const Obstacle& obstacle : obstacles_) {
        why_ += (&obstacle == obstacles_.data() ? ": " : "; ") + obstacle.cause;
    }
}

void Engine::reconsider(Job& job) {
    if (ac_runtime_counts(runtime_.get()).kernel_calls < max_calls_when_small) return;
    const std::scoped_lock lock(mutex_);
    if (!is_undecided_.exchange(false)) return;
    take_best_mode(job);
    if (mode_ != Mode::burst) why_ += "; it began in burst, in case there was little to do";
}

std::unique_ptr<Job> Engine::job(const Backends& kind) {
    if (&kind == first_kind_ && first_job_) return std::move(first_job_);
    auto job = std::make_unique<Job>(*this, kind);
    if (!ac_job_prepare(job->handle_.get(), AC_NEEDED)) throw Unavailable(job->obstacle());
    if (auto obstacle = mode_ == Mode::uring ? job->try_ring() : std::nullopt) {
        if (asked_ != Mode::automatic) throw Unavailable(std::move(*obstacle));
        const std::scoped_lock lock(mutex_);
        why_no_ring_ = std::move(obstacle->cause);
    }
    return job;
}

std::unique_ptr<Job> Engine::spare_job(const Backends& kind) {
    try {
        auto job = std::make_unique<Job>(*this, kind);
        if (!ac_job_prepare(job->handle_.get(), AC_SPARE)) return nullptr;
        if (mode_ == Mode::uring && job->try_ring()) return nullptr;
        return job;
    } catch (const std::exception&) {
        return nullptr;
    }
}

void Engine::report(uint64_t items) {
    if (!stats_) return;
    const std::scoped_lock lock(mutex_);
    std::optional<std::string> fell_back = why_no_ring_;
    ac_obstacle obstacle;
    if (mode_ == Mode::anycall && !ac_runtime_is_in_kernel(runtime_.get(), &obstacle)) {
        fell_back = obstacle.cause;
    }

    std::string mode(name_of(mode_));
    if (took_rings_) {
        mode = "uring (auto: began as " + mode + ", but waited for storage)";
    } else if (fell_back) {
        mode = "burst (auto: began as " + mode + ", but " + *fell_back + ")";
    } else {
        mode += " (" + why_ + ")";
    }
    const ac_counts counts = ac_runtime_counts(runtime_.get());
    warn(fmt::format("mode={} items={} transitions={} kernel_calls={}", mode, items,
                     counts.transitions, counts.kernel_calls));
}

}  // namespace ac
