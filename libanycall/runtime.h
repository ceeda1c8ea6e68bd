// A runtime is what the jobs of many threads share: one open device, the fall-back from it, and the
// counts. ac_job_open gives a job a runtime of its own; these are its steps.
//
//     struct ac_runtime* runtime = ac_runtime_create(false);
//     struct ac_job* first = ac_job_create(runtime, &my_program);
//     ac_runtime_enter_kernel(runtime, first, NULL, 0);
//     ... each other thread: ac_job_create, ac_job_run and ac_job_close ...
//     ac_job_close(first);
//     ac_runtime_destroy(runtime);
//
// When one job loses the kernel, the runtime falls back: all its jobs go on natively, even from the
// middle of a run. The device closes as soon as none of them is in it, so that the module can be
// unloaded while the process goes on.
//
// Any thread may use a runtime at any time, but not the child of a fork.
#pragma once

#include "libanycall/job.h"

#ifdef __cplusplus
extern "C" {
#endif

struct ac_runtime;

// It starts outside the kernel, and pays no heed to $ANYCALL_MODE. If the kernel is DEMANDED, its
// jobs fail where they would have run natively. Null without memory.
struct ac_runtime* ac_runtime_create(bool demanded);
// After its jobs are closed. Takes null too.
void ac_runtime_destroy(struct ac_runtime* runtime);

// A job with a window that is not pinned yet. Null without memory.
struct ac_job* ac_job_create(struct ac_runtime* runtime, const struct ac_program* program);

// Opens the device, checks the caller and the COUNT PROGRAMS that later jobs will have, and pins
// the window of FIRST, which is a job of this thread. If all that works, the other jobs follow at
// their next run. If not, ac_job_obstacle(FIRST) says why. A runtime gets only one try.
bool ac_runtime_enter_kernel(struct ac_runtime* runtime, struct ac_job* first,
                             const struct ac_program* const* programs, size_t count);

// From now on the job runs its program's bytecode, wherever the runtime's other jobs run. If it
// cannot, ac_job_obstacle says why.
bool ac_job_use_bytecode(struct ac_job* job);

// Whether its jobs run in the kernel. If not, *obstacle says why.
bool ac_runtime_is_in_kernel(struct ac_runtime* runtime, struct ac_obstacle* obstacle);

enum ac_need {
    AC_NEEDED,  // the work cannot do without the job: if it cannot be pinned, fall back
    AC_SPARE,   // it only adds speed: rather fail, and leave the others in the kernel
};

// Pins the window if the runtime is in the kernel, which the job's next run would do as AC_NEEDED.
// Returns whether the job is ready to run; if not, ac_job_obstacle says why.
bool ac_job_prepare(struct ac_job* job, enum ac_need need);

// Of all its jobs, with whatever the driver has added for calls that it made itself.
struct ac_counts ac_runtime_counts(const struct ac_runtime* runtime);
void ac_runtime_add_counts(struct ac_runtime* runtime, struct ac_counts counts);

#ifdef __cplusplus
}
#endif
