#pragma once

#include <sys/syscall.h>
#include <unistd.h>

#include <ctime>

#include "common/run/stopwatch.h"

namespace ac {

// The microseconds of one trivial question as a system call, and then through the vDSO. Their
// difference is the cost of a transition. The coarse clock is in the vDSO with any clock source.
inline std::vector<double> time_a_transition() {
    timespec now{};
    return race({[&] { syscall(SYS_clock_gettime, CLOCK_MONOTONIC_COARSE, &now); },
                 [&] { clock_gettime(CLOCK_MONOTONIC_COARSE, &now); }});
}

}  // namespace ac
