#pragma once

#include "bpf/run.h"
#include "common/run/backends.h"

namespace ac {

// For a back end that uses a program's functions, or the calls of bpf/calls.h, outside the program.
// It allows every call, with pointers anywhere, and adds them to COUNTS when it ends.
class HostRun : public ac_run {
  public:
    HostRun(void* memory, Counts& counts)
        : ac_run{.window = memory, .address = reinterpret_cast<__u64>(memory)}, counts_(counts) {}
    ~HostRun() {
        counts_.transitions += calls;
        counts_.kernel_calls += calls;
    }
    HostRun(const HostRun&) = delete;
    HostRun& operator=(const HostRun&) = delete;

  private:
    Counts& counts_;
};

}  // namespace ac
