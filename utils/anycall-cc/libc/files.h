// SPDX-License-Identifier: GPL-2.0 OR MIT
// The calls on files. On x86-64 and arm64, glibc's structures are the kernel's own.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include "request.h"

int LIBC(openat)(int dirfd, const char* path, int flags, mode_t mode) {
    // NOLINTNEXTLINE(misc-redundant-expression): O_RDONLY and O_LARGEFILE are both 0
    if (flags & ~ANYCALL_READING_FLAGS) ac_region_may_write();
    return CALL(openat, dirfd, path, flags, mode);
}

int LIBC(open)(const char* path, int flags, mode_t mode) {
    return LIBC(openat)(AT_FDCWD, path, flags, mode);
}

int LIBC(creat)(const char* path, mode_t mode) {
    return LIBC(open)(path, O_WRONLY | O_CREAT | O_TRUNC, mode);
}

int LIBC(close)(int fd) { return CALL(close, fd); }

// F_GETOWN's own result for a process group would pass for an error.
int LIBC(fcntl)(int fd, int command, long argument) {
    if (command != F_GETOWN) return CALL(fcntl, fd, command, argument);
    struct f_owner_ex owner;
    if (CALL(fcntl, fd, F_GETOWN_EX, &owner) != 0) return -1;
    return owner.type == F_OWNER_PGRP ? -owner.pid : owner.pid;
}

// Contents.

ssize_t LIBC(read)(int fd, void* into, size_t size) { return LONG_CALL(read, fd, into, size); }

ssize_t LIBC(write)(int fd, const void* from, size_t size) {
    return LONG_CALL(write, fd, from, size);
}

ssize_t LIBC(pread)(int fd, void* into, size_t size, off_t offset) {
    return LONG_CALL(pread64, fd, into, size, offset);
}

ssize_t LIBC(pwrite)(int fd, const void* from, size_t size, off_t offset) {
    return LONG_CALL(pwrite64, fd, from, size, offset);
}

ssize_t LIBC(readv)(int fd, const struct iovec* parts, int count) {
    return LONG_CALL(readv, fd, parts, count);
}

ssize_t LIBC(writev)(int fd, const struct iovec* parts, int count) {
    return LONG_CALL(writev, fd, parts, count);
}

ssize_t LIBC(sendfile)(int to, int from, off_t* offset, size_t size) {
    return LONG_CALL(sendfile64, to, from, offset, size);
}

ssize_t LIBC(copy_file_range)(int from, off_t* from_offset, int to, off_t* to_offset, size_t size,
                              unsigned flags) {
    if (flags != 0) return fail_with(EINVAL);
    return LONG_CALL(copy_file_range, from, from_offset, to, to_offset, size);
}

off_t LIBC(lseek)(int fd, off_t offset, int whence) { return LONG_CALL(lseek, fd, offset, whence); }
int LIBC(ftruncate)(int fd, off_t size) { return CALL(ftruncate, fd, size); }
int LIBC(fsync)(int fd) { return CALL(fsync, fd); }
int LIBC(fdatasync)(int fd) { return CALL(fdatasync, fd); }

// Status.

int LIBC(fstatat)(int dirfd, const char* path, struct stat* status, int flags) {
    return CALL(newfstatat, dirfd, path, status, flags);
}

int LIBC(stat)(const char* path, struct stat* status) {
    return LIBC(fstatat)(AT_FDCWD, path, status, 0);
}

int LIBC(lstat)(const char* path, struct stat* status) {
    return LIBC(fstatat)(AT_FDCWD, path, status, AT_SYMLINK_NOFOLLOW);
}

int LIBC(fstat)(int fd, struct stat* status) {
    const char no_path[1] = {0};
    return fd < 0 ? (int)fail_with(EBADF) : LIBC(fstatat)(fd, no_path, status, AT_EMPTY_PATH);
}

int LIBC(statx)(int dirfd, const char* path, int flags, unsigned mask, struct statx* status) {
    return CALL(statx, dirfd, path, flags, mask, status);
}

int LIBC(access)(const char* path, int mode) { return CALL(faccessat, AT_FDCWD, path, mode); }
int LIBC(fchmod)(int fd, mode_t mode) { return CALL(fchmod, fd, mode); }
int LIBC(chmod)(const char* path, mode_t mode) { return CALL(fchmodat2, AT_FDCWD, path, mode, 0); }

int LIBC(fchmodat)(int dirfd, const char* path, mode_t mode, int flags) {
    if (flags & ~AT_SYMLINK_NOFOLLOW) return (int)fail_with(EINVAL);
    return CALL(fchmodat2, dirfd, path, mode, flags);
}

int LIBC(fchown)(int fd, uid_t user, gid_t group) { return CALL(fchown, fd, user, group); }

int LIBC(fchownat)(int dirfd, const char* path, uid_t user, gid_t group, int flags) {
    return CALL(fchownat, dirfd, path, user, group, flags);
}

int LIBC(chown)(const char* path, uid_t user, gid_t group) {
    return LIBC(fchownat)(AT_FDCWD, path, user, group, 0);
}

int LIBC(lchown)(const char* path, uid_t user, gid_t group) {
    return LIBC(fchownat)(AT_FDCWD, path, user, group, AT_SYMLINK_NOFOLLOW);
}

int LIBC(utimensat)(int dirfd, const char* path, const struct timespec* times, int flags) {
    return path ? CALL(utimensat, dirfd, path, times, flags) : (int)fail_with(EINVAL);
}

int LIBC(futimens)(int fd, const struct timespec* times) {
    return fd < 0 ? (int)fail_with(EBADF) : CALL(utimensat, fd, 0, times, 0);
}

int LIBC(fsetxattr)(int fd, const char* name, const void* value, size_t size, int flags) {
    return CALL(fsetxattr, fd, name, value, size, flags);
}

// Names.

int LIBC(mkdirat)(int dirfd, const char* path, mode_t mode) {
    return CALL(mkdirat, dirfd, path, mode);
}

int LIBC(mkdir)(const char* path, mode_t mode) { return LIBC(mkdirat)(AT_FDCWD, path, mode); }

int LIBC(mkfifo)(const char* path, mode_t mode) {
    return CALL(mknodat, AT_FDCWD, path, mode | S_IFIFO, 0);
}

int LIBC(unlinkat)(int dirfd, const char* path, int flags) {
    return CALL(unlinkat, dirfd, path, flags);
}

int LIBC(unlink)(const char* path) { return LIBC(unlinkat)(AT_FDCWD, path, 0); }
int LIBC(rmdir)(const char* path) { return LIBC(unlinkat)(AT_FDCWD, path, AT_REMOVEDIR); }

int LIBC(remove)(const char* path) {
    if (LIBC(unlink)(path) == 0) return 0;
    return ac_region_window.error == EISDIR ? LIBC(rmdir)(path) : -1;
}

int LIBC(renameat2)(int from_dirfd, const char* from, int to_dirfd, const char* to,
                    unsigned flags) {
    return CALL(renameat2, from_dirfd, from, to_dirfd, to, flags);
}

int LIBC(renameat)(int from_dirfd, const char* from, int to_dirfd, const char* to) {
    return LIBC(renameat2)(from_dirfd, from, to_dirfd, to, 0);
}

int LIBC(rename)(const char* from, const char* to) {
    return LIBC(renameat)(AT_FDCWD, from, AT_FDCWD, to);
}

int LIBC(linkat)(int from_dirfd, const char* from, int to_dirfd, const char* to, int flags) {
    return CALL(linkat, from_dirfd, from, to_dirfd, to, flags);
}

int LIBC(link)(const char* from, const char* to) {
    return LIBC(linkat)(AT_FDCWD, from, AT_FDCWD, to, 0);
}

int LIBC(symlinkat)(const char* target, int dirfd, const char* path) {
    return CALL(symlinkat, target, dirfd, path);
}

int LIBC(symlink)(const char* target, const char* path) {
    return LIBC(symlinkat)(target, AT_FDCWD, path);
}

ssize_t LIBC(readlinkat)(int dirfd, const char* path, char* into, size_t size) {
    return LONG_CALL(readlinkat, dirfd, path, into, size);
}

ssize_t LIBC(readlink)(const char* path, char* into, size_t size) {
    return LIBC(readlinkat)(AT_FDCWD, path, into, size);
}
