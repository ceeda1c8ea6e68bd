// SPDX-License-Identifier: GPL-2.0 OR MIT
// listxattrat and getxattrat. Linux has them from 6.13; before that, the name is reached through
// /proc/self/fd.
#include <limits.h>
#include <stdio.h>
#include <sys/xattr.h>

#include "kernel/kfuncs.h"
#include "libanycall/host_private.h"

static long xattr_by_path(const char* path, int flags, const char* name, void* into, __u32 size) {
    if (name) return (flags ? lgetxattr : getxattr)(path, name, into, size);
    return (flags ? llistxattr : listxattr)(path, (char*)into, size);
}

static long xattr_through_proc(int dirfd, const char* path, int flags, const char* name, void* into,
                               __u32 size) {
    char whole[PATH_MAX];
    if (snprintf(whole, sizeof whole, AC_PROC_FD "/%s", dirfd, path) < PATH_MAX) {
        return xattr_by_path(whole, flags, name, into, size);
    }
    // A name on FUSE can fill a path by itself.
    const int fd = openat(dirfd, path, O_PATH | O_CLOEXEC | (flags ? O_NOFOLLOW : 0));
    if (fd < 0) return -1;
    snprintf(whole, sizeof whole, AC_PROC_FD, fd);
    const long result = xattr_by_path(whole, 0, name, into, size);
    ac_close_keeping_errno(fd);
    return result;
}

long ac_native_xattr(int dirfd, const char* path, int flags, const char* name, void* into,
                     __u32 size) {
    const enum anycall_call call = name ? ANYCALL_NR_getxattrat : ANYCALL_NR_listxattrat;
    if (!ac_is_missing(call)) {
        const struct anycall_xattr_value value = {(__u64)into, size, 0};
        const long number = name ? AC_SYS_GETXATTRAT : AC_SYS_LISTXATTRAT;
        const long result = name ? syscall(number, dirfd, path, flags, name, &value, sizeof value)
                                 : syscall(number, dirfd, path, flags, into, (size_t)size);
        if (result >= 0 || !ac_may_be_refusal(errno)) return result;
        ac_probe_call(call);
    }

    if (dirfd == AT_FDCWD) return xattr_by_path(path, flags, name, into, size);
    const long result = xattr_through_proc(dirfd, path, flags, name, into, size);
    if (result >= 0 || !ac_failed_for_lack_of_proc(dirfd)) return result;
    return ac_fail_with(fcntl(dirfd, F_GETFD) < 0 ? EBADF : ENOSYS);
}
