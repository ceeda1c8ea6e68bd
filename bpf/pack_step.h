// SPDX-License-Identifier: GPL-2.0 OR MIT
// One file of a pack_window, for the program and for the baselines.
#pragma once

#include "bpf/calls.h"
#include "bpf/pack.h"

// Returns 1 if the file is read, and otherwise 0 or a negative errno.
AC_INLINE long pack_read(struct ac_run* run, struct pack_window* window, struct pack_file* file,
                         int fd) {
    struct statx* before = (struct statx*)file->status;
    struct statx* after = (struct statx*)window->status_after;
    long result = ac_fused_fstatx(run, fd, STATX_BASIC_STATS, before);
    if (result < 0) return result;
    const __u64 size = before->stx_size;
    if (before->stx_mode >> 12 != 8 /* S_IFREG */ || size > PACK_MAX_SIZE) return 0;
    file->data = window->data_bytes;
    if (size == 0) return 1;

    result = ac_read(run, fd, &window->data[ac_index(window->data_bytes, PACK_MAX_SIZE)], size);
    if ((__u64)result != size) return result < 0 ? result : 0;
    result = ac_fused_fstatx(run, fd, STATX_SIZE | STATX_CTIME, after);
    if (result < 0) return result;
    if (after->stx_size != size || after->stx_ctime.tv_sec != before->stx_ctime.tv_sec ||
        after->stx_ctime.tv_nsec != before->stx_ctime.tv_nsec) {
        return 0;
    }
    window->data_bytes += (__u32)size;
    return 1;
}

AC_INLINE bool pack_is_done(const struct pack_window* window) {
    return window->next >= window->count || window->next >= PACK_MAX_FILES ||
           window->data_bytes >= PACK_MAX_SIZE;
}

// Returns false if it was interrupted.
AC_INLINE bool pack_next_file(struct ac_run* run, struct pack_window* window) {
    struct pack_file* file = &window->files[ac_index(window->next, PACK_MAX_FILES)];
    const char* name = &window->names[ac_index(file->name, PACK_NAME_BYTES)];
    const long fd = ac_fused_openat(run, file->directory, name, window->open_flags);
    long result = fd;
    if (fd >= 0) {
        result = pack_read(run, window, file, (int)fd);
        ac_close(run, (int)fd);
    }
    if (result == -EINTR) return false;
    file->is_read = result > 0;
    window->next++;
    return true;
}
