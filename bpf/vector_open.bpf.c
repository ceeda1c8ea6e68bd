// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "bpf/anycall.h"
#include "bpf/vector.h"

AC_INLINE int step(struct ac_run* run, struct vector_window* window) {
    if (window->next >= window->count || window->next >= VECTOR_MAX_ITEMS) return AC_DONE;
    struct vector_item* item = &window->items[ac_index(window->next, VECTOR_MAX_ITEMS)];
    const char* path = &window->names[ac_index(item->name, VECTOR_NAME_BYTES)];

    const long fd = ac_openat(run, window->dirfd, path, window->flags, window->mode);
    if (fd == -EINTR) return AC_AGAIN;
    item->fd = (__s32)fd;
    window->next++;
    return AC_NEXT;
}

// The caller chooses the flags, so it can create and truncate.
AC_WRITES_WITH(openat)
AC_PROGRAM(vector_open, struct vector_window, step)
