// SPDX-License-Identifier: GPL-2.0 OR MIT
// Makes every kernel call, with arguments that lead nowhere, and keeps the results.
#include "bpf/anycall.h"

struct results {
    long of[ANYCALL_CALL_COUNT];
};

AC_INLINE int step(struct ac_run* run, struct results* results) {
    (void)run;
#define NONSENSE(kind, name) -1
#define ANYCALL_CALL(name, ...) \
    results->of[ANYCALL_NR_##name] = anycall_##name(ANYCALL_EACH(NONSENSE, , __VA_ARGS__));
#include "kernel/calls.h"
    return AC_DONE;
}

AC_DECLARED
static const char ac_needs[] SEC("anycall_needs") = "writes: close"
#define ANYCALL_CALL(name, ...) ", " #name
#include "kernel/calls.h"
    ;

AC_PROGRAM(each_call, struct results, step)
