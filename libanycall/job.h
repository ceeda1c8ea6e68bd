// Runs a program: in the kernel where that can be had, and else natively, with the same result.
//
//     struct ac_job* job = ac_job_open(&my_program, AC_AUTO, &obstacle);
//     struct my_window* window = ac_job_window(job);
//     ... fill in the request, ac_job_run(job), read the reply, and again ...
//     ac_job_close(job);
//
// A job is for one thread at a time. In the kernel it holds a descriptor and pins its window, so
// keep it for many runs. With libanycall/runtime.h, the jobs of many threads share the descriptor.
#pragma once

#include "libanycall/device.h"

#ifdef __cplusplus
extern "C" {
#endif

enum ac_mode {
    AC_AUTO = 0,      // as $ANYCALL_MODE says; without that, the kernel if possible
    AC_KERNEL = 1,    // the tools' anycall mode: never falls back
    AC_NATIVE = 2,    // their burst mode
    AC_BYTECODE = 3,  // the program's eBPF object, interpreted in this process; never auto's choice
};

struct ac_job;

// Null, with the reason in *obstacle, if memory, a demanded kernel or the bytecode cannot be had.
struct ac_job* ac_job_open(const struct ac_program* program, enum ac_mode mode,
                           struct ac_obstacle* obstacle);

// What an application lets an object do, of all that it declares. Zeroed or null, it allows no
// call. Either of copy_from_caller and copy_to_caller gives the object all of the process's memory.
struct ac_grant {
    const char* calls;  // names from kernel/calls.h, as "openat, read, close"
    bool writes;        // without it, no call that writes, and opens only for reading
    __u64 max_calls;    // in one ac_job_run; 0 means ANYCALL_DEFAULT_CALLS
    __u32 max_time_ms;  // of CPU time, likewise; 0 means ANYCALL_DEFAULT_TIME_MS
    // For the application's own object, to run as it would in the kernel: it may write, its calls
    // reach all of the process's memory, and the budget is for each step. Null CALLS then mean all
    // that it declares.
    bool trusted;
};

// A job in AC_BYTECODE for an eBPF object, which may be hostile. The job keeps a copy of it, and
// nothing of GRANT. Null, with the reason in *obstacle, if the object is refused.
struct ac_job* ac_job_load(const void* object, size_t object_size, size_t window_size,
                           const struct ac_grant* grant, struct ac_obstacle* obstacle);
struct ac_job* ac_job_load_file(const char* path, size_t window_size, const struct ac_grant* grant,
                                struct ac_obstacle* obstacle);

// Takes null too.
void ac_job_close(struct ac_job* job);

// Zeroed at first, and never moved.
void* ac_job_window(struct ac_job* job);

// Runs until a step returns AC_DONE, whatever signals come meanwhile. If the kernel is lost on the
// way, the native twin resumes the window; where the kernel was demanded, this fails instead.
// In AC_BYTECODE it fails at a violation, and ac_job_obstacle names the source line.
bool ac_job_run(struct ac_job* job);

// Null for a job that was loaded from an object.
const struct ac_program* ac_job_program(const struct ac_job* job);
// Where the last run ended, which is never AC_AUTO. The next starts there too, unless another job
// has moved their runtime.
enum ac_mode ac_job_mode(const struct ac_job* job);
// Why the job is not in the kernel, or why its last run failed. Otherwise both texts are empty.
const struct ac_obstacle* ac_job_obstacle(const struct ac_job* job);
// Of all its runs.
struct ac_counts ac_job_counts(const struct ac_job* job);

#ifdef __cplusplus
}
#endif
