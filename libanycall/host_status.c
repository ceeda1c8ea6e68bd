// SPDX-License-Identifier: GPL-2.0 OR MIT
// statx, and the ways round a host that refuses it or one of its flags.
#include "libanycall/host_status.h"

#include <string.h>
#include <sys/sysmacros.h>

int ac_refused_statx_flags;

static void copy_time(struct statx_timestamp* to, struct timespec from) {
    to->tv_sec = from.tv_sec;
    to->tv_nsec = (unsigned)from.tv_nsec;
}

int ac_statx_by_fstatat(int dirfd, const char* path, int flags, struct statx* status) {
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
    copy_time(&status->stx_atime, old.st_atim);
    copy_time(&status->stx_ctime, old.st_ctim);
    copy_time(&status->stx_mtime, old.st_mtim);
    status->stx_rdev_major = major(old.st_rdev);
    status->stx_rdev_minor = minor(old.st_rdev);
    status->stx_dev_major = major(old.st_dev);
    status->stx_dev_minor = minor(old.st_dev);
    return 0;
}

// gVisor does, and has no automounts. Elsewhere the call gets as far as its bad descriptor.
static bool host_refuses_no_automount(void) {
    struct statx unused;
    const bool refuses = statx(-1, ".", AT_NO_AUTOMOUNT, 0, &unused) != 0 && errno == EINVAL;
    errno = EINVAL;
    return refuses;
}

int ac_retry_statx(int dirfd, const char* path, int flags, unsigned mask, struct statx* status) {
    if (errno == EINVAL && (flags & AT_NO_AUTOMOUNT) && host_refuses_no_automount()) {
        __atomic_store_n(&ac_refused_statx_flags, AT_NO_AUTOMOUNT, __ATOMIC_RELAXED);
        return statx(dirfd, path, flags & ~AT_NO_AUTOMOUNT, mask, status);
    }
    if (!ac_may_be_refusal(errno)) return -1;
    ac_probe_call(ANYCALL_NR_statx);
    return ac_statx_by_fstatat(dirfd, path, flags, status);
}

int ac_native_statx(int dirfd, const char* path, int flags, unsigned mask, struct statx* status) {
    return ac_host_statx(dirfd, path, flags, mask, status);
}
