// The seam between a tool and the kernel. A job is a request in a window, laid out by a header in
// bpf/; running it leaves the reply in the same window, the same in every mode.
#pragma once

#include <cstdint>
#include <memory>

#include "libanycall/device.h"

namespace ac {

struct Counts : ac_counts {
    Counts() : ac_counts{} {}

    // For a call that is both. Passes its result on.
    template <typename T>
    T plain(T result) {
        transitions++;
        kernel_calls++;
        return result;
    }
};

// Runs jobs through io_uring, for one thread.
class UringExecutor {
  public:
    virtual ~UringExecutor() = default;
    virtual void run(void* window, Counts& counts) = 0;
};

struct Backends {
    const ac_program* program;  // anycall and burst
    void (*sys)(void* window, Counts& counts);
    void (*libc)(void* window, Counts& counts);
    // Null for a job without that mode. Throws Unavailable.
    std::unique_ptr<UringExecutor> (*uring)();
};

}  // namespace ac
