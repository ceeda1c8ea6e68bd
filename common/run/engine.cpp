#include "common/run/engine.h"

#include <fmt/core.h>
#include <sched.h>
#include <sys/prctl.h>

#include <algorithm>
#include <utility>

#include "common/run/quota.h"
#include "common/run/threads.h"

namespace ac {
namespace {

// Past this, threads mostly wait for one another and for the kernel's locks.
constexpr int max_default_threads = 16;

// Opening the device and pinning a window take about as long as this many transitions.
constexpr uint64_t max_calls_when_small = 500;

unsigned default_threads() {
    cpu_set_t cpus;
    if (sched_getaffinity(0, sizeof cpus, &cpus) != 0) return max_default_threads;
    return std::clamp(CPU_COUNT(&cpus), 1, max_default_threads);
}

}  // namespace

Engine::Engine(const RunOptions& options, const std::vector<const Backends*>& kinds)
    : stats_(options.stats), first_kind_(kinds.front()) {
    Mode asked = options.mode.value_or(Mode::automatic);
    if (asked == Mode::uring && first_kind_->uring == nullptr) {
        if (!options.mode_from_environment) {
            throw Unavailable({asked, "only magicgrep has it", "use --mode=auto"});
        }
        asked = Mode::automatic;
    }

    automatic_ = asked == Mode::automatic;
    starts_small_ = automatic_ && options.may_be_small;
    if (starts_small_) {
        untried_kinds_ = kinds;
        why_ = "auto: too little work to look for the module";
    } else if (automatic_) {
        start_best(kinds);
    } else {
        start(asked, kinds, asked == Mode::anycall ? std::make_shared<const Device>() : nullptr);
        why_ = options.mode_from_environment ? "set by ANYCALL_MODE" : "set by --mode";
    }
    threads_are_fixed_ = options.threads || mode_ == Mode::sys || mode_ == Mode::libc;
    threads_ = threads_are_fixed_ ? options.threads.value_or(1) : default_threads();
    if (const auto affordable = threads_within_address_space()) {
        max_threads_ = *affordable;
        threads_ = std::min(threads_, max_threads_);
        if (max_threads_ > 1) economise_on_threads();
    }
}

unsigned Engine::threads_within_quota() {
    if (threads_are_fixed_ || threads_ == 1) return threads_;
    if (within_quota_ == 0) within_quota_ = std::min(threads_, cpu_quota().value_or(threads_));
    return within_quota_;
}

unsigned Engine::threads_when_waiting(unsigned threads) const {
    if (threads_are_fixed_) return threads;
    return std::min({4 * threads, 2U * max_default_threads, max_threads_});
}

bool Engine::still_affords(unsigned threads) const {
    return max_threads_ == UINT_MAX || threads <= threads_within_address_space().value_or(threads);
}

void Engine::start(Mode mode, const std::vector<const Backends*>& kinds,
                   std::shared_ptr<const Device> device) {
    if (device) {
        device->check_caller(!automatic_);
        for (const Backends* kind : kinds) device->check_program(*kind->program);
        device_ = device;
    }
    // A filter may kill a process that tries io_uring, and would not see the calls made through it.
    if (mode == Mode::uring && automatic_ && prctl(PR_GET_SECCOMP) != 0) {
        throw Unavailable({mode, "this process is under a seccomp filter",
                           "ask for the mode by name if the filter allows io_uring"});
    }
    first_job_ = std::make_unique<Job>(*this, *first_kind_, mode);
    kept_device_ = std::move(device);
    mode_ = mode;
}

void Engine::start_best(const std::vector<const Backends*>& kinds) {
    for (const Mode mode : {Mode::anycall, Mode::uring, Mode::burst}) {
        if (mode == Mode::uring && first_kind_->uring == nullptr) continue;
        auto device = mode == Mode::anycall ? Device::open_if_possible(obstacles_) : nullptr;
        if (mode == Mode::anycall && !device) continue;
        try {
            start(mode, kinds, std::move(device));
            break;
        } catch (const Unavailable& error) {
            obstacles_.push_back(error.obstacle());
        }
    }
    why_ = obstacles_.empty() ? "auto: the module has this build's programs" : "auto";
    for (const Obstacle& obstacle : obstacles_) {
        why_ += (&obstacle == obstacles_.data() ? ": " : "; ") + obstacle.cause;
    }
}

std::optional<Mode> Engine::reconsider() {
    if (kernel_calls_ < max_calls_when_small) return std::nullopt;
    const std::scoped_lock lock(mutex_);
    if (!untried_kinds_.empty()) {
        start_best(std::exchange(untried_kinds_, {}));
        first_job_.reset();
        if (mode_ != Mode::burst) why_ += "; it began in burst, in case there was little to do";
    }
    return mode_;
}

void Engine::fall_back(const Unavailable& error) {
    if (!automatic_) throw Unavailable(error.obstacle());
    const std::scoped_lock lock(mutex_);
    fell_back_ = error.obstacle();
    kept_device_.reset();
}

std::unique_ptr<Job> Engine::job(const Backends& kind) {
    if (&kind == first_kind_ && first_job_) return std::move(first_job_);
    try {
        return std::make_unique<Job>(*this, kind, mode_);
    } catch (const Unavailable& error) {
        fall_back(error);
        return std::make_unique<Job>(*this, kind, Mode::burst);
    }
}

std::unique_ptr<Job> Engine::spare_job(const Backends& kind) {
    try {
        return std::make_unique<Job>(*this, kind, mode_);
    } catch (const std::exception&) {
        return nullptr;
    }
}

void Engine::report(uint64_t items) {
    if (!stats_) return;
    const std::scoped_lock lock(mutex_);
    std::string mode(name_of(mode_));
    if (took_rings_) {
        mode = "uring (auto: began as " + mode + ", but waited for storage)";
    } else if (fell_back_) {
        mode = "burst (auto: began as " + mode + ", but " + fell_back_->cause + ")";
    } else {
        mode += " (" + why_ + ")";
    }
    warn(fmt::format("mode={} items={} transitions={} kernel_calls={}", mode, items,
                     transitions_.load(), kernel_calls_.load()));
}

}  // namespace ac
