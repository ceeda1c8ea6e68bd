// SPDX-License-Identifier: GPL-2.0 OR MIT
// For native builds: the two calls that follow no symlink, and the ways round them where Linux is
// older than 5.6 or 6.6, or a seccomp profile does not know them. Both fail with -1 and errno.
#pragma once

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/openat2.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { AC_SYS_FCHMODAT2 = 452 };

static inline int ac_open_by_components(int anchor, const char* path, int flags) {
    int directory = anchor;
    do {
        char name[NAME_MAX + 2] = {0};
        const size_t size = strcspn(path, "/");
        memcpy(name, path, size <= NAME_MAX ? size : NAME_MAX + 1);
        path += size + strspn(path + size, "/");
        const bool leaves = size == 0 || strcmp(name, "..") == 0;
        const int next = leaves ? -1 : openat(directory, name, flags | O_NOFOLLOW);
        const int error = leaves ? EXDEV : errno;
        if (directory != anchor) close(directory);
        directory = next;
        errno = error;
    } while (directory >= 0 && *path != '\0');
    return directory;
}

// Opens the directory PATH beneath ANCHOR, for use as a dirfd, by a way without symlinks.
static inline int ac_native_open_beneath(int anchor, const char* path) {
    static bool missing;
    const int flags = O_PATH | O_DIRECTORY | O_CLOEXEC;
    if (!__atomic_load_n(&missing, __ATOMIC_RELAXED)) {
        const struct open_how how = {flags, 0, RESOLVE_BENEATH | RESOLVE_NO_SYMLINKS};
        const long fd = syscall(SYS_openat2, anchor, path, &how, sizeof how);
        if (fd >= 0 || (errno != ENOSYS && errno != EPERM)) return (int)fd;
        __atomic_store_n(&missing, true, __ATOMIC_RELAXED);
    }
    return ac_open_by_components(anchor, path, flags);
}

static inline int ac_native_lchmodat(int dirfd, const char* name, mode_t mode) {
    static bool missing;
    if (!__atomic_load_n(&missing, __ATOMIC_RELAXED)) {
        if (syscall(AC_SYS_FCHMODAT2, dirfd, name, mode, AT_SYMLINK_NOFOLLOW) == 0) return 0;
        if (errno != ENOSYS && errno != EPERM) return -1;
        if (errno == ENOSYS) __atomic_store_n(&missing, true, __ATOMIC_RELAXED);
    }
    if (fchmodat(dirfd, name, mode, AT_SYMLINK_NOFOLLOW) == 0) return 0;
    // glibc's way needs /proc, and says the same of its absence as of a symlink.
    struct stat status;
    if (errno != EOPNOTSUPP || fstatat(dirfd, name, &status, AT_SYMLINK_NOFOLLOW) != 0) return -1;
    errno = EOPNOTSUPP;
    return S_ISLNK(status.st_mode) ? -1 : fchmodat(dirfd, name, mode, 0);
}
