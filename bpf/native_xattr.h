// SPDX-License-Identifier: GPL-2.0 OR MIT
// listxattrat and getxattrat for native builds. Linux has them from 6.13; before that, the name
// is reached through /proc/self/fd. Without that too, only AT_FDCWD works, and others get ENOSYS.
#pragma once

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "bpf/native_paths.h"
#include "bpf/portable.h"
#include "kernel/kfuncs.h"

enum { AC_SYS_GETXATTRAT = 464, AC_SYS_LISTXATTRAT = 465 };

static inline long ac_xattr_by_path(const char* path, int flags, const char* name, void* into,
                                    __u32 size) {
    if (name) return (flags ? lgetxattr : getxattr)(path, name, into, size);
    return (flags ? llistxattr : listxattr)(path, (char*)into, size);
}

static inline long ac_xattr_through_proc(int dirfd, const char* path, int flags, const char* name,
                                         void* into, __u32 size) {
    char whole[PATH_MAX];
    if (snprintf(whole, sizeof whole, AC_PROC_FD "/%s", dirfd, path) < PATH_MAX) {
        return ac_xattr_by_path(whole, flags, name, into, size);
    }
    // A name on FUSE can fill a path by itself.
    const int fd = openat(dirfd, path, O_PATH | O_CLOEXEC | (flags ? O_NOFOLLOW : 0));
    if (fd < 0) return -1;
    snprintf(whole, sizeof whole, AC_PROC_FD, fd);
    const long result = ac_xattr_by_path(whole, 0, name, into, size);
    ac_close_keeping_errno(fd);
    return result;
}

// Gets the attribute NAME, or the list of names if that is null. Fails with -1 and errno.
static inline long ac_native_xattr(int dirfd, const char* path, int flags, const char* name,
                                   void* into, __u32 size) {
    static bool missing[2];
    bool* is_missing = &missing[name ? 1 : 0];
    if (!__atomic_load_n(is_missing, __ATOMIC_RELAXED)) {
        const struct anycall_xattr_value value = {(__u64)into, size, 0};
        const long number = name ? AC_SYS_GETXATTRAT : AC_SYS_LISTXATTRAT;
        const long result = name ? syscall(number, dirfd, path, flags, name, &value, sizeof value)
                                 : syscall(number, dirfd, path, flags, into, (size_t)size);
        if (result >= 0 || !ac_should_fall_back(number, is_missing)) return result;
    }

    if (dirfd == AT_FDCWD) return ac_xattr_by_path(path, flags, name, into, size);
    const long result = ac_xattr_through_proc(dirfd, path, flags, name, into, size);
    if (result >= 0 || !ac_failed_for_lack_of_proc(dirfd)) return result;
    return ac_fail_with(fcntl(dirfd, F_GETFD) < 0 ? EBADF : ENOSYS);
}
