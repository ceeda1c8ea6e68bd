// SPDX-License-Identifier: GPL-2.0 OR MIT
// The walk that unlinks each file that it meets, and each directory that it has emptied. It is a
// program of its own, so that `walk` needs no right to write.
#include "bpf/walk_step.h"

AC_INLINE int step(struct ac_run* run, struct walk_window* window) {
    return walk_step(run, window, true);
}

AC_WRITES_WITH(openat, getdents64, statx, unlinkat, close)
AC_PROGRAM(remove, struct walk_window, step)
