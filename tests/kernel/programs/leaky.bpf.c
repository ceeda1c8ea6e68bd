// SPDX-License-Identifier: GPL-2.0 OR MIT
// Leaves a kernel address in its window, which the verifier allows, for the tests' scan to find.
#include "bpf/anycall.h"

AC_INLINE int step(struct ac_run* run, __u64* window) {
    *window = (__u64)run->window;
    return AC_DONE;
}

AC_READS_WITH()
AC_PROGRAM(leaky, __u64, step)
