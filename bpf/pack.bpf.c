// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "bpf/anycall.h"
#include "bpf/pack_step.h"

AC_INLINE int step(struct ac_run* run, struct pack_window* window) {
    if (pack_is_done(window)) return AC_DONE;
    return pack_next_file(run, window) ? AC_NEXT : AC_AGAIN;
}

AC_READS_WITH(openat, statx, read, close)
AC_PROGRAM(pack, struct pack_window, step)
