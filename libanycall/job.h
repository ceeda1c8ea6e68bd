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
    AC_AUTO = 0,    // as $ANYCALL_MODE says; without that, the kernel if possible
    AC_KERNEL = 1,  // the tools' anycall mode: never falls back
    AC_NATIVE = 2,  // their burst mode
};

struct ac_job;

// Null, with the reason in *obstacle, if memory or a demanded kernel cannot be had.
struct ac_job* ac_job_open(const struct ac_program* program, enum ac_mode mode,
                           struct ac_obstacle* obstacle);
// Takes null too.
void ac_job_close(struct ac_job* job);

// Zeroed at first, and never moved.
void* ac_job_window(struct ac_job* job);

// Runs until a step returns AC_DONE, whatever signals come meanwhile. If the kernel is lost on the
// way, the native twin resumes the window; where the kernel was demanded, this fails instead.
bool ac_job_run(struct ac_job* job);

const struct ac_program* ac_job_program(const struct ac_job* job);
// AC_KERNEL or AC_NATIVE: where the last run ended. The next starts there too, unless another job
// has moved their runtime.
enum ac_mode ac_job_mode(const struct ac_job* job);
// Why the job is not in the kernel, or why its last run failed. Otherwise both texts are empty.
const struct ac_obstacle* ac_job_obstacle(const struct ac_job* job);
// Of all its runs.
struct ac_counts ac_job_counts(const struct ac_job* job);

#ifdef __cplusplus
}
#endif
