// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "bpf/getpid.h"
#include "bpf/anycall.h"

// Asking whether to stop costs about as much as getpid does, so an item is several calls.
enum { CALLS_PER_ITEM = 16 };

AC_INLINE int step(struct ac_run* run, struct getpid_window* window) {
    for (int i = 0; i < CALLS_PER_ITEM; i++) {
        if (window->done >= window->count) return AC_DONE;
        window->pid = ac_getpid(run);
        if (window->pid == -EINTR) return AC_AGAIN;
        window->done++;
    }
    return AC_NEXT;
}

AC_READS_WITH(getpid)
AC_PROGRAM(getpid, struct getpid_window, step)
