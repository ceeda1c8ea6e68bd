// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "bpf/anycall.h"

#include "bpf/vector_stat.h"

AC_INLINE int step(struct ac_run* run, struct vector_stat_window* window) {
    struct vector_window* paths = &window->paths;
    if (paths->next >= paths->count || paths->next >= VECTOR_MAX_ITEMS) return AC_DONE;
    const __u64 item = ac_index(paths->next, VECTOR_MAX_ITEMS);
    const char* path = &paths->names[ac_index(paths->items[item].name, VECTOR_NAME_BYTES)];

    const long result =
        ac_statx(run, paths->dirfd, path, paths->flags, window->mask, &window->statuses[item]);
    if (result == -EINTR) return AC_AGAIN;
    window->results[item] = (__s32)result;
    paths->next++;
    return AC_NEXT;
}

AC_READS_WITH(statx)
AC_PROGRAM(vector_stat, struct vector_stat_window, step)
