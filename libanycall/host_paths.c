// SPDX-License-Identifier: GPL-2.0 OR MIT
// The two calls that follow no symlink, and the ways round them where Linux is older than 5.6 or
// 6.6, or a seccomp profile does not know them.
#include <limits.h>
#include <linux/openat2.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "libanycall/host_private.h"

bool ac_failed_for_lack_of_proc(int fd) {
    const int error = errno;
    if (error != ENOENT && error != EACCES && error != ENOTDIR) return false;
    char path[32];
    snprintf(path, sizeof path, AC_PROC_FD, fd);
    struct stat status;
    const bool lacks = lstat(path, &status) != 0;
    errno = error;
    return lacks;
}

static int open_component(int directory, const char* name, int flags) {
    if (strcmp(name, "..") == 0) return ac_fail_with(EXDEV);
    const int fd = openat(directory, name, flags | O_NOFOLLOW);
    if (fd >= 0 || errno != ENOTDIR) return fd;
    struct stat status;
    if (fstatat(directory, name, &status, AT_SYMLINK_NOFOLLOW) != 0) return -1;
    return ac_fail_with(S_ISLNK(status.st_mode) ? ELOOP : ENOTDIR);
}

static int open_by_components(int anchor, const char* path, int flags) {
    if (strnlen(path, PATH_MAX) == PATH_MAX) return ac_fail_with(ENAMETOOLONG);
    if (*path == '/') return ac_fail_with(EXDEV);
    int directory = anchor;
    do {
        char name[PATH_MAX];
        const size_t size = strcspn(path, "/");
        memcpy(name, path, size);
        name[size] = '\0';
        path += size + strspn(path + size, "/");
        const int next = open_component(directory, name, flags);
        if (directory != anchor) ac_close_keeping_errno(directory);
        directory = next;
    } while (directory >= 0 && *path != '\0');
    return directory;
}

int ac_native_open_beneath(int anchor, const char* path) {
    if (!ac_is_missing(ANYCALL_NR_openat2)) {
        const struct open_how how = {AC_BENEATH_FLAGS, 0, AC_BENEATH_RESOLVE};
        const long fd = syscall(SYS_openat2, anchor, path, &how, sizeof how);
        if (fd >= 0 || !ac_may_be_refusal(errno)) return (int)fd;
        ac_probe_call(ANYCALL_NR_openat2);
    }
    return open_by_components(anchor, path, AC_BENEATH_FLAGS);
}

static int chmod_by_opening(int dirfd, const char* name, int flags, mode_t mode) {
    const int fd = openat(dirfd, name, flags | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (fd < 0) return -1;
    const int result = fchmod(fd, mode);
    ac_close_keeping_errno(fd);
    return result;
}

// Through a second name for the file in PRIVATE_FD, a directory in which no other user can put a
// symlink in its place.
static int chmod_by_link_in(int private_fd, int dirfd, const char* name, mode_t mode) {
    struct stat status;
    if (fstat(private_fd, &status) != 0) return -1;
    if (status.st_uid != geteuid() || (status.st_mode & (S_IWGRP | S_IWOTH))) {
        return ac_fail_with(EOPNOTSUPP);
    }
    // The umask may have taken our own rights.
    if (fchmod(private_fd, S_IRWXU) != 0 || linkat(dirfd, name, private_fd, "file", 0) != 0) {
        return -1;
    }
    int result = fstatat(private_fd, "file", &status, AT_SYMLINK_NOFOLLOW);
    if (result == 0) {
        result = S_ISLNK(status.st_mode) ? ac_fail_with(EOPNOTSUPP)
                                         : fchmodat(private_fd, "file", mode, 0);
    }
    const int error = errno;
    unlinkat(private_fd, "file", 0);
    errno = error;
    return result;
}

// For a file that cannot be opened, or must not be. It changes the times of DIRFD.
static int chmod_by_link(int dirfd, const char* name, mode_t mode) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    char private_name[64];
    snprintf(private_name, sizeof private_name, ".chmod-%ld-%ld", syscall(SYS_gettid), now.tv_nsec);
    if (mkdirat(dirfd, private_name, S_IRWXU) != 0) return -1;
    const int fd = openat(dirfd, private_name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    const int result = fd < 0 ? -1 : chmod_by_link_in(fd, dirfd, name, mode);
    const int error = errno;
    if (fd >= 0) close(fd);
    unlinkat(dirfd, private_name, AT_REMOVEDIR);
    errno = error;
    return result;
}

// A chmod by name would follow a symlink that has taken the file's place since, so no way here
// makes one.
int ac_chmod_held(int held, int dirfd, const char* name, mode_t mode) {
    struct stat status;
    if (fstat(held, &status) != 0) return -1;
    if (S_ISLNK(status.st_mode)) return ac_fail_with(EOPNOTSUPP);
    char through_proc[32];
    snprintf(through_proc, sizeof through_proc, AC_PROC_FD, held);
    if (chmod(through_proc, mode) == 0) return 0;
    if (!ac_failed_for_lack_of_proc(held)) return -1;

    if ((status.st_mode & ALLPERMS) == mode) return 0;
    if (S_ISDIR(status.st_mode)) {
        if (fchmodat(held, ".", mode, 0) == 0) return 0;
        return errno == EACCES ? chmod_by_opening(dirfd, name, O_RDONLY | O_DIRECTORY, mode) : -1;
    }
    if (S_ISREG(status.st_mode)) {
        if (chmod_by_opening(dirfd, name, O_RDONLY, mode) == 0) return 0;
        if (errno != EACCES) return -1;
    }
    return chmod_by_link(dirfd, name, mode);
}

int ac_native_lchmodat(int dirfd, const char* name, mode_t mode) {
    if (!ac_is_missing(ANYCALL_NR_fchmodat2)) {
        if (syscall(AC_SYS_FCHMODAT2, dirfd, name, mode, AT_SYMLINK_NOFOLLOW) == 0) return 0;
        if (!ac_may_be_refusal(errno)) return -1;
        ac_probe_call(ANYCALL_NR_fchmodat2);
    }
    // Not glibc's fchmodat, which from 2.39 takes a host's EPERM for the answer.
    const int held = openat(dirfd, name, O_PATH | O_NOFOLLOW | O_CLOEXEC);
    if (held < 0) return -1;
    const int result = ac_chmod_held(held, dirfd, name, mode);
    ac_close_keeping_errno(held);
    return result;
}
