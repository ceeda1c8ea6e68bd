// SPDX-License-Identifier: GPL-2.0 OR MIT
// libc-style calls: kernel calls in eBPF, system calls natively. Pointers must lie in the window.
// An error is a negative errno. After -EINTR nothing was done: close what the item opened and
// return AC_AGAIN. Only close differs: it has given up the descriptor even then.
#pragma once

#include "bpf/portable.h"

#ifdef __bpf__
#include <linux/fcntl.h>
#include <linux/stat.h>
enum { SEEK_SET = 0, SEEK_CUR = 1, SEEK_END = 2, SEEK_DATA = 3, SEEK_HOLE = 4 };
#else
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "bpf/native_status.h"
#include "bpf/native_xattr.h"
#endif

#include "kernel/kfuncs.h"

// One run of a program.
struct ac_run {
    void* window;
    __u64 address;  // of the window, in the caller's memory
    long status;
#ifndef __bpf__
    __u64 calls;
#endif
};

// The caller's address for a place in the window. Only the offset is taken from the pointer, so
// no kernel address can reach user space this way.
AC_INLINE __u64 ac_address(const struct ac_run* run, const void* place) {
    return run->address + ac_opaque((const char*)place - (const char*)run->window);
}

#ifdef __bpf__
#define AC_CALL(run, name, ...) ((void)(run), anycall_##name(__VA_ARGS__))
#else
AC_INLINE long ac_count(struct ac_run* run, long result) {
    run->calls++;
    return result < 0 ? -errno : result;
}
#define AC_CALL(run, name, ...) ac_count(run, syscall(SYS_##name __VA_OPT__(, ) __VA_ARGS__))
#endif

AC_INLINE long ac_close(struct ac_run* run, int fd) { return AC_CALL(run, close, fd); }

AC_INLINE long ac_getpid(struct ac_run* run) { return AC_CALL(run, getpid); }

AC_INLINE long ac_openat(struct ac_run* run, int dirfd, const char* path, int flags, __u32 mode) {
    return AC_CALL(run, openat, dirfd, ac_address(run, path), flags, mode);
}

AC_INLINE long ac_pread(struct ac_run* run, int fd, void* buffer, __u64 count, __s64 offset) {
    return AC_CALL(run, pread64, fd, ac_address(run, buffer), count, offset);
}

AC_INLINE long ac_read(struct ac_run* run, int fd, void* buffer, __u64 count) {
    return AC_CALL(run, read, fd, ac_address(run, buffer), count);
}

AC_INLINE long ac_lseek(struct ac_run* run, int fd, __s64 offset, int whence) {
    return AC_CALL(run, lseek, fd, offset, whence);
}

AC_INLINE long ac_getdents(struct ac_run* run, int fd, void* buffer, __u32 size) {
    return AC_CALL(run, getdents64, fd, ac_address(run, buffer), size);
}

AC_INLINE long ac_readlinkat(struct ac_run* run, int dirfd, const char* path, char* buffer,
                             int size) {
    return AC_CALL(run, readlinkat, dirfd, ac_address(run, path), ac_address(run, buffer), size);
}

AC_INLINE long ac_statx(struct ac_run* run, int dirfd, const char* path, int flags, __u32 mask,
                        struct statx* status) {
#ifdef __bpf__
    return anycall_statx(dirfd, ac_address(run, path), flags, mask, ac_address(run, status));
#else
    return ac_count(run, ac_native_statx(dirfd, path, flags, mask, status));
#endif
}

AC_INLINE long ac_fstatx(struct ac_run* run, int fd, __u32 mask, struct statx* status) {
    // The empty path must lie in the window too, and is read before the reply is written.
    status->stx_mask = 0;
    return ac_statx(run, fd, (const char*)status, AT_EMPTY_PATH, mask, status);
}

// Opens a file that the item will only pread and close. In the kernel, it may need no descriptor.
AC_INLINE long ac_fused_openat(struct ac_run* run, int dirfd, const char* path, int flags) {
#ifdef __bpf__
    return anycall_fused_openat(dirfd, ac_address(run, path), flags);
#else
    return ac_openat(run, dirfd, path, flags, 0);
#endif
}

// Sets at least the attributes, STATX_BASIC_STATS and STATX_BTIME as statx would. In the kernel,
// it is faster for one name that is not followed.
AC_INLINE long ac_fused_statx(struct ac_run* run, int dirfd, const char* path, int flags,
                              __u32 mask, struct statx* status) {
#ifdef __bpf__
    return anycall_fused_statx(dirfd, ac_address(run, path), flags, mask, ac_address(run, status));
#else
    return ac_statx(run, dirfd, path, flags, mask, status);
#endif
}

// For these two, FLAGS is 0 or AT_SYMLINK_NOFOLLOW, and PATH is one component unless DIRFD is
// AT_FDCWD.
AC_INLINE long ac_listxattrat(struct ac_run* run, int dirfd, const char* path, int flags,
                              char* buffer, __u32 size) {
#ifdef __bpf__
    return anycall_listxattrat(dirfd, ac_address(run, path), flags, ac_address(run, buffer), size);
#else
    return ac_count(run, ac_native_xattr(dirfd, path, flags, NULL, buffer, size));
#endif
}

// SCRATCH is room in the window for the arguments that do not fit in registers.
AC_INLINE long ac_getxattrat(struct ac_run* run, int dirfd, const char* path, int flags,
                             const char* name, char* buffer, __u32 size,
                             struct anycall_xattr_value* scratch) {
#ifdef __bpf__
    scratch->address = ac_address(run, buffer);
    scratch->size = size;
    scratch->flags = 0;
    return anycall_getxattrat(dirfd, ac_address(run, path), flags, ac_address(run, name),
                              ac_address(run, scratch));
#else
    (void)scratch;
    return ac_count(run, ac_native_xattr(dirfd, path, flags, name, buffer, size));
#endif
}
