// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "tests/kernel/programs/inspect.h"
#include "bpf/anycall.h"
#include "bpf/magic_open.h"

AC_INLINE int step(struct ac_run* run, struct inspect_window* job) {
    struct statx* status = (struct statx*)job->status;
    if (job->fused) {
        job->stated =
            ac_fused_statx(run, job->dirfd, job->path, job->stat_flags, job->stat_mask, status);
        job->opened =
            job->regular_only
                ? ac_regular_openat(run, job->open_dirfd, job->path, job->open_flags, false)
                : ac_fused_openat(run, job->open_dirfd, job->path, job->open_flags);
    } else {
        job->stated = ac_statx(run, job->dirfd, job->path, job->stat_flags, job->stat_mask, status);
        job->opened = ac_openat(run, job->open_dirfd, job->path, job->open_flags, 0);
    }
    if (job->opened < 0) return AC_DONE;
    // Not ac_pread, whose check of the count would hide the module's.
    const __u64 bytes = ac_address(run, job->bytes);
    const int fd = (int)job->opened;
    if (job->stats_and_reads) {
        status = (struct statx*)job->open_status;
        job->stated_open = job->fused ? ac_fused_fstatx(run, fd, job->stat_mask, status)
                                      : ac_fstatx(run, fd, job->stat_mask, status);
        AC_CALL(run, read, fd, bytes, job->offset);
        job->read = AC_CALL(run, read, fd, bytes, job->count);
    } else {
        job->read = AC_CALL(run, pread64, fd, bytes, job->count, job->offset);
    }
    if (!job->leaves_open) job->closed = ac_close(run, fd);
    return AC_DONE;
}

AC_READS_WITH(statx, openat, pread64, read, close)
AC_PROGRAM(inspect, struct inspect_window, step)
