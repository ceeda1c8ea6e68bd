#include "common/run/threads.h"

#include <malloc.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <string>

#include "common/io/descriptors.h"

namespace ac {
namespace {

constexpr uint64_t share_divisor = 16;
// What a tool reads ahead once it has any helper.
constexpr uint64_t read_ahead_bytes = 32 << 20;
constexpr uint64_t stack_bytes = 2 << 20;
// With its window and the results of its work.
constexpr uint64_t helper_bytes = stack_bytes + (2 << 20);
// What malloc reserves for a thread that gets an arena of its own.
constexpr uint64_t arena_bytes = 64 << 20;
constexpr uint64_t max_helpers = 1 << 16;

uint64_t limit_of(int resource) {
    rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(resource, &limit);
    return limit.rlim_cur;
}

uint64_t mapped_bytes() {
    std::string pages;
    read_named("/proc/self/statm", pages);
    return strtoull(pages.c_str(), nullptr, 10) * getpagesize();
}

// For helpers, beyond the reading ahead.
std::optional<uint64_t> spare_bytes() {
    const uint64_t limit = std::min(limit_of(RLIMIT_AS), limit_of(RLIMIT_DATA));
    if (limit == RLIM_INFINITY) return std::nullopt;
    if (limit / share_divisor <= read_ahead_bytes) return 0;
    const uint64_t share = (limit - std::min(limit, mapped_bytes())) / share_divisor;
    return share - std::min(share, read_ahead_bytes);
}

}  // namespace

std::optional<unsigned> threads_within_address_space() {
    const std::optional<uint64_t> spare = spare_bytes();
    if (!spare) return std::nullopt;
    return 1 + std::min(*spare / helper_bytes, max_helpers);
}

void economise_on_threads() {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_bytes);
    pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
    // Half as much again, at most.
    const uint64_t arenas = std::min(spare_bytes().value_or(0) / 2 / arena_bytes, max_helpers);
    mallopt(M_ARENA_MAX, static_cast<int>(1 + arenas));
}

}  // namespace ac
