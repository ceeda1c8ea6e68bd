// SPDX-License-Identifier: GPL-2.0 OR MIT
// What a driver needs to know of any program.
#pragma once

#include <linux/types.h>

#ifdef __cplusplus
extern "C" {
#endif

// How a run ends.
enum ac_status {
    AC_DONE = 0,
    AC_AGAIN = 1,      // stopped between items, as for a signal: run it again
    AC_NO_WINDOW = 2,  // the window is smaller than the program's layout
    // Only from ac_device_run_interruptibly: the program's last call is to fail with EINTR.
    AC_INTERRUPTED = 3,
};

// A program's native build, and the name and hash that its eBPF build is registered under.
struct ac_program {
    const char* name;
    __u64 hash;
    __u64 window_size;
    // Returns an ac_status, and adds the system calls that it made to *calls.
    int (*run)(void* window, __u64* calls);
    // The file to name to `anycall load`, for messages. Null means NAME.bpf.o, or none if the
    // program is built in.
    const char* object;
    // The eBPF build itself, for the bytecode mode. Both are null if there is none.
    const char* bytecode;
    const char* bytecode_end;
};

#ifdef __cplusplus
}
#endif
