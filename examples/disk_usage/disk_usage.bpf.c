// The disk-usage loop of the AnyCall paper: adds up the sizes of open files.
#include "bpf/anycall.h"

#include "disk_usage.h"

AC_INLINE int step(struct ac_run* run, struct disk_usage_window* window) {
    if (window->next >= window->count) return AC_DONE;
    const int fd = window->fds[ac_index(window->next, MAX_FILES)];

    const long result = fd < 0 ? fd : ac_fstatx(run, fd, STATX_BLOCKS, &window->status);
    if (result == -EINTR) return AC_AGAIN;
    window->error = (__s32)-result;
    if (result < 0) return AC_DONE;

    window->bytes += window->status.stx_blocks * 512;
    window->next++;
    return AC_NEXT;
}

AC_READS_WITH(statx)
AC_PROGRAM(disk_usage, struct disk_usage_window, step)
