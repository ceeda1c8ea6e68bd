// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "tests/kernel/programs/stubborn.h"
#include "bpf/anycall.h"

static long try_once(__u64 turn, void* context) {
    (void)turn;
    struct ac_run* run = context;
    struct stubborn_window* window = run->window;
    window->last_result = ac_getpid(run);
    if (window->last_result > 0) window->succeeded++;
    if (window->asks) anycall_should_stop();
    return AC_CONTINUE;
}

AC_INLINE int step(struct ac_run* run, struct stubborn_window* window) {
    ac_loop(window->tries, try_once, run);
    window->closed = ac_close(run, window->fd);
    return AC_DONE;
}

AC_READS_WITH(getpid, close)
AC_PROGRAM(stubborn, struct stubborn_window, step)
