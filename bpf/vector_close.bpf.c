// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "bpf/anycall.h"
#include "bpf/vector.h"

AC_INLINE int step(struct ac_run* run, struct vector_window* window) {
    if (window->next >= window->count || window->next >= VECTOR_MAX_ITEMS) return AC_DONE;
    struct vector_item* item = &window->items[ac_index(window->next, VECTOR_MAX_ITEMS)];

    // Never repeated: even an interrupted close has given up the descriptor.
    item->closed = (__s32)ac_close(run, item->fd);
    window->next++;
    return AC_NEXT;
}

AC_READS_WITH(close)
AC_PROGRAM(vector_close, struct vector_window, step)
