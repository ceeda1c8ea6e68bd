// SPDX-License-Identifier: GPL-2.0 OR MIT
// statx for native builds, and the rule by which it and the other newer calls give way to older
// ones on a host that refuses them.
#pragma once

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

// Older seccomp profiles answer a call that they do not know with EPERM.
static inline bool ac_may_be_refusal(int error) { return error == ENOSYS || error == EPERM; }

// Whether to try an older way after system call NUMBER has failed with errno. One file can give the
// same errors as a host, so *MISSING is set only if the call also refuses arguments that name none.
// NOLINTNEXTLINE(readability-non-const-parameter): the check does not know the builtin
static inline bool ac_should_fall_back(long number, bool* missing) {
    if (!ac_may_be_refusal(errno)) return false;
    if (syscall(number, -1L, 0L, 0L, 0L, 0L, 0L) < 0 && ac_may_be_refusal(errno)) {
        __atomic_store_n(missing, true, __ATOMIC_RELAXED);
    }
    return true;
}

static inline void ac_copy_time(struct statx_timestamp* to, struct timespec from) {
    to->tv_sec = from.tv_sec;
    to->tv_nsec = (unsigned)from.tv_nsec;
}

// It gives no birth time and no attributes.
static inline int ac_statx_by_fstatat(int dirfd, const char* path, int flags,
                                      struct statx* status) {
    struct stat old;
    // fstatat mounts nothing, with AT_NO_AUTOMOUNT or without.
    // NOLINTNEXTLINE(clang-analyzer-unix.StdCLibraryFunctions): a bad DIRFD just gives EBADF
    if (fstatat(dirfd, path, &old, flags & ~(AT_NO_AUTOMOUNT | AT_STATX_SYNC_TYPE)) != 0) return -1;
    memset(status, 0, sizeof *status);
    status->stx_mask = STATX_BASIC_STATS;
    status->stx_blksize = (unsigned)old.st_blksize;
    status->stx_nlink = (unsigned)old.st_nlink;
    status->stx_uid = old.st_uid;
    status->stx_gid = old.st_gid;
    status->stx_mode = (unsigned short)old.st_mode;
    status->stx_ino = old.st_ino;
    status->stx_size = old.st_size;
    status->stx_blocks = old.st_blocks;
    ac_copy_time(&status->stx_atime, old.st_atim);
    ac_copy_time(&status->stx_ctime, old.st_ctim);
    ac_copy_time(&status->stx_mtime, old.st_mtim);
    status->stx_rdev_major = major(old.st_rdev);
    status->stx_rdev_minor = minor(old.st_rdev);
    status->stx_dev_major = major(old.st_dev);
    status->stx_dev_minor = minor(old.st_dev);
    return 0;
}

// gVisor does, and has no automounts. Elsewhere the call gets as far as its bad descriptor.
static inline bool ac_host_refuses_no_automount(void) {
    struct statx unused;
    const bool refuses = statx(-1, ".", AT_NO_AUTOMOUNT, 0, &unused) != 0 && errno == EINVAL;
    errno = EINVAL;
    return refuses;
}

// Fails with -1 and errno.
static inline int ac_native_statx(int dirfd, const char* path, int flags, unsigned mask,
                                  struct statx* status) {
    static bool missing;
    static int refused_flags;
    if (!__atomic_load_n(&missing, __ATOMIC_RELAXED)) {
        flags &= ~__atomic_load_n(&refused_flags, __ATOMIC_RELAXED);
        if (statx(dirfd, path, flags, mask, status) == 0) return 0;
        if (errno == EINVAL && (flags & AT_NO_AUTOMOUNT) && ac_host_refuses_no_automount()) {
            __atomic_store_n(&refused_flags, AT_NO_AUTOMOUNT, __ATOMIC_RELAXED);
            return statx(dirfd, path, flags & ~AT_NO_AUTOMOUNT, mask, status);
        }
        if (!ac_should_fall_back(SYS_statx, &missing)) return -1;
    }
    return ac_statx_by_fstatat(dirfd, path, flags, status);
}
