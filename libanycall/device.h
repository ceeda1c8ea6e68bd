// The pieces of a run. Most programs want libanycall/job.h instead, or libanycall/runtime.h for
// many threads. Whatever fails here fills in *obstacle.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "bpf/program.h"
#include "kernel/uapi.h"

#ifdef __cplusplus
extern "C" {
#endif

// What stands in the way of the kernel, and how to clear it, in English.
struct ac_obstacle {
    char cause[256];
    char remedy[128];
};

struct ac_counts {
    __u64 transitions;   // times that the job entered the kernel
    __u64 kernel_calls;  // operations that it had the kernel do
};

// Zeroed whole pages with an inaccessible page on each side, or null. Rounds *size up.
void* ac_window_map(size_t* size);
void ac_window_unmap(void* window, size_t size);

// Whether the running kernel is new enough for the module.
bool ac_kernel_is_supported(struct ac_obstacle* obstacle);
bool ac_module_is_loaded(void);

// A descriptor for /dev/anycall, or -1. It serves all of a process's threads, but no child.
int ac_device_open(struct ac_obstacle* obstacle);
bool ac_device_info(int device, struct anycall_info* info, struct ac_obstacle* obstacle);
// That the module would run programs for this thread. Unless the kernel was DEMANDED, a tracer is
// an obstacle too.
bool ac_device_check_caller(int device, bool demanded, struct ac_obstacle* obstacle);
// That this very build of the program is registered, and granted to this user.
bool ac_device_check_program(int device, const struct ac_program* program,
                             struct ac_obstacle* obstacle);

// The window's number, or 0. The window counts against PROGRAM's grant at once, so that a run
// cannot fail for that. Other programs may run on it too.
__u32 ac_device_pin(int device, void* window, size_t size, const struct ac_program* program,
                    struct ac_obstacle* obstacle);
// False if DEVICE is not the one that pinned it, as after the application has closed that.
bool ac_device_unpin(int device, __u32 window);

// One transition. Returns AC_DONE, AC_AGAIN or -1, and adds to *counts.
int ac_device_run(int device, const struct ac_program* program, __u32 window,
                  struct ac_counts* counts, struct ac_obstacle* obstacle);
// The same, for a program that stops at a call that gives -EINTR, and repeats it in its next run.
// Returns AC_INTERRUPTED just where the system call would have failed with EINTR, as after a
// handler without SA_RESTART. Like read, it is a cancellation point.
int ac_device_run_interruptibly(int device, const struct ac_program* program, __u32 window,
                                struct ac_counts* counts, struct ac_obstacle* obstacle);
// Runs the native twin to the end, from wherever the window says.
void ac_run_natively(const struct ac_program* program, void* window, struct ac_counts* counts);

#ifdef __cplusplus
}
#endif
