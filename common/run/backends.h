// The seam between a tool and the kernel. A tool puts a request in a job's window, which a header
// in bpf/ lays out. Each back end leaves the same reply there.
#pragma once

#include <cstdint>
#include <memory>

#include "libanycall/device.h"

namespace ac {

struct Counts : ac_counts {
    Counts() : ac_counts{} {}

    // For a call that is both. Passes its result on. For those of bpf/calls.h, see HostRun.
    template <typename T>
    T plain(T result) {
        transitions++;
        kernel_calls++;
        return result;
    }
};

// Serves one job's requests through io_uring.
class UringExecutor {
  public:
    virtual ~UringExecutor() = default;
    virtual void run(void* window, Counts& counts) = 0;
};

// A program, and the other ways to serve its requests.
struct Backends {
    const ac_program* program;  // anycall, burst and bytecode
    void (*sys)(void* window, Counts& counts);
    void (*libc)(void* window, Counts& counts);
    // Null for a program without that mode. Throws Unavailable.
    std::unique_ptr<UringExecutor> (*uring)();
};

}  // namespace ac
