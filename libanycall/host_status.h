// SPDX-License-Identifier: GPL-2.0 OR MIT
// Private to the library: the usual way of ac_native_statx. It is inline for the table's sake,
// since it is most of a walk's calls.
#pragma once

#include "libanycall/host_private.h"

#pragma GCC visibility push(hidden)

extern int ac_refused_statx_flags;

// It gives no birth time and no attributes.
int ac_statx_by_fstatat(int dirfd, const char* path, int flags, struct statx* status);
// After statx has failed: takes another way if errno says that the host may have refused it.
int ac_retry_statx(int dirfd, const char* path, int flags, unsigned mask, struct statx* status);

#pragma GCC visibility pop

static inline int ac_host_statx(int dirfd, const char* path, int flags, unsigned mask,
                                struct statx* status) {
    if (ac_is_missing(ANYCALL_NR_statx)) return ac_statx_by_fstatat(dirfd, path, flags, status);
    flags &= ~__atomic_load_n(&ac_refused_statx_flags, __ATOMIC_RELAXED);
    if (statx(dirfd, path, flags, mask, status) == 0) return 0;
    return ac_retry_statx(dirfd, path, flags, mask, status);
}
