// SPDX-License-Identifier: GPL-2.0 OR MIT
// listxattrat and getxattrat for native builds. Linux has them from 6.13; before that, the name
// is reached through /proc/self/fd.
#pragma once

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "bpf/portable.h"
#include "kernel/kfuncs.h"

enum { AC_SYS_GETXATTRAT = 464, AC_SYS_LISTXATTRAT = 465 };

// Gets the attribute NAME, or the list of names if that is null. Fails with -1 and errno.
static inline long ac_native_xattr(int dirfd, const char* path, int flags, const char* name,
                                   void* into, __u32 size) {
    static bool missing;
    if (!__atomic_load_n(&missing, __ATOMIC_RELAXED)) {
        const struct anycall_xattr_value value = {(__u64)into, size, 0};
        const long result =
            name ? syscall(AC_SYS_GETXATTRAT, dirfd, path, flags, name, &value, sizeof value)
                 : syscall(AC_SYS_LISTXATTRAT, dirfd, path, flags, into, (size_t)size);
        // Older seccomp profiles answer an unknown call with EPERM.
        if (result >= 0 || (errno != ENOSYS && errno != EPERM)) return result;
        __atomic_store_n(&missing, true, __ATOMIC_RELAXED);
    }

    char through_proc[PATH_MAX];
    if (dirfd != AT_FDCWD) {
        snprintf(through_proc, sizeof through_proc, "/proc/self/fd/%d/%.*s", dirfd, NAME_MAX, path);
        path = through_proc;
    }
    if (name) return (flags ? lgetxattr : getxattr)(path, name, into, size);
    return (flags ? llistxattr : listxattr)(path, (char*)into, size);
}
