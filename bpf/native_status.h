// SPDX-License-Identifier: GPL-2.0 OR MIT
// statx for native builds.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>

// Fails with -1 and errno.
static inline int ac_native_statx(int dirfd, const char* path, int flags, unsigned mask,
                                  struct statx* status) {
    // glibc's, which has a way round kernels that lack the call.
    return statx(dirfd, path, flags, mask, status);
}
