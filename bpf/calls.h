// SPDX-License-Identifier: GPL-2.0 OR MIT
// libc-style calls: kernel calls in eBPF, host calls natively. An error is a negative errno.
// A pointer or a buffer that does not lie wholly in the window gives -EFAULT, and no call is made.
// After -EINTR nothing was done: close what the item opened and return AC_AGAIN. Only close
// differs: it has given up the descriptor even then.
#pragma once

#include "bpf/run.h"

#ifdef __bpf__
#include <asm/stat.h>
#include <linux/fcntl.h>
#include <linux/stat.h>
enum { SEEK_SET = 0, SEEK_CUR = 1, SEEK_END = 2, SEEK_DATA = 3, SEEK_HOLE = 4 };
enum { F_OK = 0, X_OK = 1, W_OK = 2, R_OK = 4 };
#else
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>
#endif

AC_BEGIN_WRAPPERS

// Some calls take their length as an int, and answer a negative one with EINVAL.
AC_INLINE __u64 ac_length(int size) { return size < 0 ? 0 : (__u64)size; }

AC_INLINE long ac_close(struct ac_run* run, int fd) { return AC_CALL(run, close, fd); }

AC_INLINE long ac_getpid(struct ac_run* run) { return AC_CALL(run, getpid); }

AC_INLINE long ac_openat(struct ac_run* run, int dirfd, const char* path, int flags, __u32 mode) {
    if (!ac_holds_text(run, path)) return -EFAULT;
    return AC_CALL(run, openat, dirfd, ac_held_address(run, path), flags, mode);
}

AC_INLINE long ac_pread(struct ac_run* run, int fd, void* buffer, __u64 count, __s64 offset) {
    if (!ac_holds(run, buffer, count)) return -EFAULT;
    return AC_CALL(run, pread64, fd, ac_held_address(run, buffer), count, offset);
}

AC_INLINE long ac_read(struct ac_run* run, int fd, void* buffer, __u64 count) {
    if (!ac_holds(run, buffer, count)) return -EFAULT;
    return AC_CALL(run, read, fd, ac_held_address(run, buffer), count);
}

// An iovec. It lies in the window, and holds the caller's address.
struct ac_iovec {
    __u64 address;
    __u64 size;
};

// If the buffer leaves the window, a call with this iovec gives -EFAULT.
AC_INLINE void ac_set_iovec(const struct ac_run* run, struct ac_iovec* iovec, const void* buffer,
                            __u64 size) {
    iovec = (struct ac_iovec*)ac_checked(run, iovec, sizeof *iovec);
    if (!iovec) return;
    iovec->address = ac_holds(run, buffer, size) ? ac_held_address(run, buffer) : AC_NO_ADDRESS;
    iovec->size = size;
}

AC_INLINE long ac_readv(struct ac_run* run, int fd, const struct ac_iovec* iovecs, int count) {
    if (!ac_holds(run, iovecs, ac_length(count) * sizeof *iovecs)) return -EFAULT;
    return AC_CALL(run, readv, fd, ac_held_address(run, iovecs), count);
}

// These two take any address that the caller could use itself. They give 0 or -EFAULT, and after
// -EFAULT any of the destination's bytes may have changed. They never give -EINTR.
AC_INLINE long ac_copy_from_caller(struct ac_run* run, void* to, __u64 from, __u64 size) {
    if (!ac_holds(run, to, size)) return -EFAULT;
    return AC_CALL(run, copy_from_caller, ac_held_address(run, to), from, size);
}

AC_INLINE long ac_copy_to_caller(struct ac_run* run, __u64 to, const void* from, __u64 size) {
    if (!ac_holds(run, from, size)) return -EFAULT;
    return AC_CALL(run, copy_to_caller, to, ac_held_address(run, from), size);
}

AC_INLINE long ac_lseek(struct ac_run* run, int fd, __s64 offset, int whence) {
    return AC_CALL(run, lseek, fd, offset, whence);
}

AC_INLINE long ac_getdents(struct ac_run* run, int fd, void* buffer, __u32 size) {
    if (!ac_holds(run, buffer, size)) return -EFAULT;
    return AC_CALL(run, getdents64, fd, ac_held_address(run, buffer), size);
}

AC_INLINE long ac_readlinkat(struct ac_run* run, int dirfd, const char* path, char* buffer,
                             int size) {
    if (!ac_holds_text(run, path) || !ac_holds(run, buffer, ac_length(size))) return -EFAULT;
    return AC_CALL(run, readlinkat, dirfd, ac_held_address(run, path), ac_held_address(run, buffer),
                   size);
}

AC_INLINE long ac_statx(struct ac_run* run, int dirfd, const char* path, int flags, __u32 mask,
                        struct statx* status) {
    if (!ac_holds_text(run, path) || !ac_holds(run, status, sizeof *status)) return -EFAULT;
    return AC_CALL(run, statx, dirfd, ac_held_address(run, path), flags, mask,
                   ac_held_address(run, status));
}

// An empty path must lie in the window too, and a trace reads it after the call. So it is put in
// the padding after stx_mode, which the reply leaves zero. Null if STATUS is not in the window.
AC_INLINE const char* ac_empty_path_in(struct ac_run* run, struct statx* status) {
    char* bytes = (char*)ac_checked(run, status, sizeof *status);
    if (!bytes) return 0;
    char* empty = bytes + __builtin_offsetof(struct statx, stx_mode) + sizeof status->stx_mode;
    *empty = 0;
    return empty;
}

AC_INLINE long ac_fstatx(struct ac_run* run, int fd, __u32 mask, struct statx* status) {
    const char* empty = ac_empty_path_in(run, status);
    return empty ? ac_statx(run, fd, empty, AT_EMPTY_PATH, mask, status) : -EFAULT;
}

// Only ac_statx has times whose fields are named alike in both builds.
AC_INLINE long ac_fstatat(struct ac_run* run, int dirfd, const char* path, struct stat* status,
                          int flags) {
    if (!ac_holds_text(run, path) || !ac_holds(run, status, sizeof *status)) return -EFAULT;
    return AC_CALL(run, newfstatat, dirfd, ac_held_address(run, path), ac_held_address(run, status),
                   flags);
}

AC_INLINE long ac_faccessat(struct ac_run* run, int dirfd, const char* path, int mode) {
    if (!ac_holds_text(run, path)) return -EFAULT;
    return AC_CALL(run, faccessat, dirfd, ac_held_address(run, path), mode);
}

// Opens a file that the item will only read, pread, ac_fused_fstatx and close. In the kernel, it
// may need no descriptor.
AC_INLINE long ac_fused_openat(struct ac_run* run, int dirfd, const char* path, int flags) {
    if (!ac_holds_text(run, path)) return -EFAULT;
    return AC_FUSED_CALL(run, openat, dirfd, ac_held_address(run, path), flags);
}

// Sets at least the attributes, STATX_BASIC_STATS and STATX_BTIME as statx would. In the kernel,
// it is faster for one name that is not followed.
AC_INLINE long ac_fused_statx(struct ac_run* run, int dirfd, const char* path, int flags,
                              __u32 mask, struct statx* status) {
    if (!ac_holds_text(run, path) || !ac_holds(run, status, sizeof *status)) return -EFAULT;
    return AC_FUSED_CALL(run, statx, dirfd, ac_held_address(run, path), flags, mask,
                         ac_held_address(run, status));
}

// The same for an open file. MASK has no other fields than those.
AC_INLINE long ac_fused_fstatx(struct ac_run* run, int fd, __u32 mask, struct statx* status) {
    const char* empty = ac_empty_path_in(run, status);
    return empty ? ac_fused_statx(run, fd, empty, AT_EMPTY_PATH, mask, status) : -EFAULT;
}

// With a SIZE of 0, listxattrat and getxattrat only measure, and BUFFER may be null.
AC_INLINE bool ac_holds_value(const struct ac_run* run, const char* buffer, __u32 size) {
    return (!buffer && size == 0) || ac_holds(run, buffer, size);
}

// These two take AT_SYMLINK_NOFOLLOW and AT_EMPTY_PATH. PATH is one component unless DIRFD is
// AT_FDCWD.
AC_INLINE long ac_listxattrat(struct ac_run* run, int dirfd, const char* path, int flags,
                              char* buffer, __u32 size) {
    if (!ac_holds_text(run, path) || !ac_holds_value(run, buffer, size)) return -EFAULT;
    return AC_CALL(run, listxattrat, dirfd, ac_held_address(run, path), flags,
                   ac_address(run, buffer), size);
}

// SCRATCH is room in the window for the arguments that do not fit in registers.
AC_INLINE long ac_getxattrat(struct ac_run* run, int dirfd, const char* path, int flags,
                             const char* name, char* buffer, __u32 size,
                             struct anycall_xattr_value* scratch) {
    scratch = (struct anycall_xattr_value*)ac_checked(run, scratch, sizeof *scratch);
    if (!scratch || !ac_holds_text(run, path) || !ac_holds_text(run, name) ||
        !ac_holds_value(run, buffer, size)) {
        return -EFAULT;
    }
    scratch->address = ac_address(run, buffer);
    scratch->size = size;
    scratch->flags = 0;
    return AC_CALL(run, getxattrat, dirfd, ac_held_address(run, path), flags,
                   ac_held_address(run, name), ac_held_address(run, scratch));
}

AC_END_WRAPPERS
