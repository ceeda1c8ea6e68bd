// SPDX-License-Identifier: GPL-2.0 OR MIT
// How a function of the regions' libc asks for a kernel call.
#pragma once

#include <errno.h>

#include "bpf/region.h"

#define LIBC(name) ac_libc_##name

// These three are known to the compiler, and defined nowhere.
extern struct ac_region_head ac_region_window;
// Ends a step. REQUEST is a constant.
void ac_region_request(unsigned request);
// Unless the optimiser can remove every call of this, the region is declared to write.
void ac_region_may_write(void);

int* LIBC(__errno_location)(void) { return &ac_region_window.error; }

static long fail_with(int error) {
    ac_region_window.error = error;
    return -1;
}

static long finish_call(void) {
    const long result = ac_region_window.result;
    return (unsigned long)result > -4096UL ? fail_with((int)-result) : result;
}

// Stores the first COUNT.
static void set_arguments(int count, __u64 a, __u64 b, __u64 c, __u64 d, __u64 e) {
    if (count > 0) ac_region_window.arguments[0] = a;
    if (count > 1) ac_region_window.arguments[1] = b;
    if (count > 2) ac_region_window.arguments[2] = c;
    if (count > 3) ac_region_window.arguments[3] = d;
    if (count > 4) ac_region_window.arguments[4] = e;
}

#define COUNT(a, b, c, d, e, count, ...) count
#define FIVE(a, b, c, d, e, ...) (__u64)(a), (__u64)(b), (__u64)(c), (__u64)(d), (__u64)(e)
#define REQUEST(request, ...)                                                            \
    (set_arguments(COUNT(__VA_ARGS__, 5, 4, 3, 2, 1), FIVE(__VA_ARGS__, 0, 0, 0, 0, 0)), \
     ac_region_request(request))

// A kernel call, with libc's -1 and errno. Give all of its arguments, and at least one.
#define LONG_CALL(name, ...) (REQUEST(ANYCALL_NR_##name, __VA_ARGS__), finish_call())
#define CALL(name, ...) ((int)LONG_CALL(name, __VA_ARGS__))

// Leaves the kernel, to call a function of the real libc.
#define CALL_IN_USER_SPACE(function, a, b, c, d) REQUEST(AC_REQUEST_FUNCTION, a, b, c, d, function)
