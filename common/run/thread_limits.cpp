#include "common/run/thread_limits.h"

#include <sched.h>

#include <algorithm>

#include "common/run/quota.h"
#include "common/run/threads.h"

namespace ac {
namespace {

// Past this, threads mostly wait for one another and for the kernel's locks.
constexpr int max_default_threads = 16;

unsigned default_threads() {
    cpu_set_t cpus;
    if (sched_getaffinity(0, sizeof cpus, &cpus) != 0) return max_default_threads;
    return std::clamp(CPU_COUNT(&cpus), 1, max_default_threads);
}

}  // namespace

ThreadLimits::ThreadLimits(std::optional<unsigned> fixed)
    : is_fixed_(fixed.has_value()), threads_(fixed ? *fixed : default_threads()) {
    if (const auto affordable = threads_within_address_space()) {
        max_threads_ = *affordable;
        threads_ = std::min(threads_, max_threads_);
        if (max_threads_ > 1) economise_on_threads();
    }
}

unsigned ThreadLimits::threads_within_quota() {
    if (is_fixed_ || threads_ == 1) return threads_;
    if (within_quota_ == 0) within_quota_ = std::min(threads_, cpu_quota().value_or(threads_));
    return within_quota_;
}

unsigned ThreadLimits::threads_when_waiting(unsigned threads) const {
    if (is_fixed_) return threads;
    return std::min({4 * threads, 2U * max_default_threads, max_threads_});
}

bool ThreadLimits::still_affords(unsigned threads) const {
    return max_threads_ == UINT_MAX || threads <= threads_within_address_space().value_or(threads);
}

}  // namespace ac
