// SPDX-License-Identifier: GPL-2.0 OR MIT
// Closes its first item's descriptor and then opens its path, where a FIFO can hold the run.
#include "bpf/anycall.h"
#include "bpf/vector.h"

AC_INLINE int step(struct ac_run* run, struct vector_window* window) {
    struct vector_item* item = &window->items[0];
    item->closed = (__s32)ac_close(run, item->fd);
    item->fd = (__s32)ac_openat(run, AT_FDCWD, window->names, O_RDONLY, 0);
    return AC_DONE;
}

AC_READS_WITH(close, openat)
AC_PROGRAM(close_then_open, struct vector_window, step)
