// SPDX-License-Identifier: GPL-2.0 OR MIT
// The walk that only reads.
#include "bpf/walk_step.h"

AC_INLINE int step(struct ac_run* run, struct walk_window* window) {
    return walk_step(run, window, false);
}

AC_READS_WITH(openat, getdents64, statx, readlinkat, listxattrat, getxattrat, close)
AC_PROGRAM(walk, struct walk_window, step)
