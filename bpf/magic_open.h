// SPDX-License-Identifier: GPL-2.0 OR MIT
// How every mode opens a file to be matched.
#pragma once

#include "bpf/calls.h"
#include "bpf/magic.h"

// O_NONBLOCK, because a read of some regular files, such as /proc/kmsg, would wait for ever.
#define MAGIC_OPEN_FLAGS (O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)

// As ac_fused_openat, but any file that is not regular stays unopened, and gives -ANYCALL_EFTYPE.
AC_INLINE long ac_regular_openat(struct ac_run* run, int dirfd, const char* path, int flags,
                                 bool block_devices) {
    if (!ac_holds_text(run, path)) return -EFAULT;
#ifdef __bpf__
    return anycall_regular_openat(dirfd, ac_held_address(run, path), flags, block_devices);
#else
    if (!ac_allows(run, ANYCALL_NR_openat, O_RDONLY)) return -EPERM;
    return ac_native_regular_openat(dirfd, path, flags, block_devices, &run->calls);
#endif
}

// OPENS is a magic_opens.
AC_INLINE long magic_open(struct ac_run* run, int dirfd, const char* path, __u32 opens) {
    if (opens == MAGIC_ANY_FILE) return ac_fused_openat(run, dirfd, path, MAGIC_OPEN_FLAGS);
    const bool devices = opens == MAGIC_BLOCK_DEVICES_TOO;
    const long fd = ac_regular_openat(run, dirfd, path, MAGIC_OPEN_FLAGS, devices);
    if (fd != -EAGAIN) return fd;
    // Another process has a lease on the file, and has now been asked to give it up.
    return ac_regular_openat(run, dirfd, path, MAGIC_OPEN_FLAGS & ~O_NONBLOCK, devices);
}

// The result for a file whose open gave ERROR.
AC_INLINE int magic_unopened(long error) {
    return error == -ANYCALL_EFTYPE ? MAGIC_MISS : (int)error;
}
