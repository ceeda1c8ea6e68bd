// SPDX-License-Identifier: GPL-2.0 OR MIT
// The calls that create and change files, by the rules of bpf/calls.h. A parameter called
// `address` is one in the caller's memory, which need not lie in the window.
#pragma once

#include <linux/openat2.h>

#include "bpf/calls.h"

AC_BEGIN_WRAPPERS

// Opens the directory PATH beneath ANCHOR, for use as a dirfd, by a way without symlinks. SCRATCH
// is room in the window.
AC_INLINE long ac_open_beneath(struct ac_run* run, int anchor, const char* path,
                               struct open_how* scratch) {
    scratch = (struct open_how*)ac_checked(run, scratch, sizeof *scratch);
    if (!scratch || !ac_holds_text(run, path)) return -EFAULT;
    scratch->flags = O_PATH | O_DIRECTORY | O_CLOEXEC;
    scratch->mode = 0;
    scratch->resolve = RESOLVE_BENEATH | RESOLVE_NO_SYMLINKS;
    return AC_CALL(run, openat2, anchor, ac_held_address(run, path), ac_held_address(run, scratch),
                   sizeof *scratch);
}

AC_INLINE long ac_mkdirat(struct ac_run* run, int dirfd, const char* path, __u32 mode) {
    if (!ac_holds_text(run, path)) return -EFAULT;
    return AC_CALL(run, mkdirat, dirfd, ac_held_address(run, path), mode);
}

AC_INLINE long ac_mknodat(struct ac_run* run, int dirfd, const char* path, __u32 mode,
                          __u32 device) {
    if (!ac_holds_text(run, path)) return -EFAULT;
    return AC_CALL(run, mknodat, dirfd, ac_held_address(run, path), mode, device);
}

AC_INLINE long ac_symlinkat(struct ac_run* run, const char* text, int dirfd, const char* path) {
    if (!ac_holds_text(run, text) || !ac_holds_text(run, path)) return -EFAULT;
    return AC_CALL(run, symlinkat, ac_held_address(run, text), dirfd, ac_held_address(run, path));
}

AC_INLINE long ac_linkat(struct ac_run* run, int old_dirfd, const char* old_path, int dirfd,
                         const char* path) {
    if (!ac_holds_text(run, old_path) || !ac_holds_text(run, path)) return -EFAULT;
    return AC_CALL(run, linkat, old_dirfd, ac_held_address(run, old_path), dirfd,
                   ac_held_address(run, path), 0);
}

AC_INLINE long ac_unlinkat(struct ac_run* run, int dirfd, const char* path, int flags) {
    if (!ac_holds_text(run, path)) return -EFAULT;
    return AC_CALL(run, unlinkat, dirfd, ac_held_address(run, path), flags);
}

AC_INLINE long ac_renameat(struct ac_run* run, int old_dirfd, const char* old_path, int dirfd,
                           const char* path, __u32 flags) {
    if (!ac_holds_text(run, old_path) || !ac_holds_text(run, path)) return -EFAULT;
    return AC_CALL(run, renameat2, old_dirfd, ac_held_address(run, old_path), dirfd,
                   ac_held_address(run, path), flags);
}

AC_INLINE long ac_write(struct ac_run* run, int fd, const void* buffer, __u64 count) {
    if (!ac_holds(run, buffer, count)) return -EFAULT;
    return AC_CALL(run, write, fd, ac_held_address(run, buffer), count);
}

AC_INLINE long ac_fsync(struct ac_run* run, int fd) { return AC_CALL(run, fsync, fd); }

AC_INLINE long ac_fdatasync(struct ac_run* run, int fd) { return AC_CALL(run, fdatasync, fd); }

AC_INLINE long ac_writev(struct ac_run* run, int fd, const struct ac_iovec* iovecs, int count) {
    if (!ac_holds(run, iovecs, ac_length(count) * sizeof *iovecs)) return -EFAULT;
    return AC_CALL(run, writev, fd, ac_held_address(run, iovecs), count);
}

// For a command that takes a structure, ARGUMENT is its ac_address. F_GETOWN gives -EINVAL.
AC_INLINE long ac_fcntl(struct ac_run* run, int fd, int command, __u64 argument) {
    return AC_CALL(run, fcntl, fd, command, argument);
}

// ac_pwrite and ac_fsetxattr take their bytes from a pointer into the window, or from a number that
// is any address in the caller's memory. The argument's type chooses.
#define AC_BY_TYPE(from, name)                                                                \
    __builtin_choose_expr(__builtin_classify_type(from) == __builtin_classify_type((void*)0), \
                          name##_buffer, name)

AC_INLINE long ac_pwrite(struct ac_run* run, int fd, __u64 address, __u64 count, __s64 offset) {
    return AC_CALL(run, pwrite64, fd, address, count, offset);
}

AC_INLINE long ac_pwrite_buffer(struct ac_run* run, int fd, const void* buffer, __u64 count,
                                __s64 offset) {
    if (!ac_holds(run, buffer, count)) return -EFAULT;
    return ac_pwrite(run, fd, ac_held_address(run, buffer), count, offset);
}

// These two write at the file position of TO, and advance *OFFSET.
AC_INLINE long ac_copy_file_range(struct ac_run* run, int from, __u64* offset, int to,
                                  __u64 count) {
    if (!ac_holds(run, offset, sizeof *offset)) return -EFAULT;
    return AC_CALL(run, copy_file_range, from, ac_held_address(run, offset), to, 0, count);
}

AC_INLINE long ac_sendfile(struct ac_run* run, int from, __u64* offset, int to, __u64 count) {
    if (!ac_holds(run, offset, sizeof *offset)) return -EFAULT;
    return AC_CALL(run, sendfile64, to, from, ac_held_address(run, offset), count);
}

AC_INLINE long ac_ftruncate(struct ac_run* run, int fd, __s64 length) {
    return AC_CALL(run, ftruncate, fd, length);
}

AC_INLINE long ac_fsetxattr(struct ac_run* run, int fd, const char* name, __u64 address,
                            __u64 size) {
    if (!ac_holds_text(run, name)) return -EFAULT;
    return AC_CALL(run, fsetxattr, fd, ac_held_address(run, name), address, size, 0);
}

AC_INLINE long ac_fsetxattr_buffer(struct ac_run* run, int fd, const char* name, const void* buffer,
                                   __u64 size) {
    if (!ac_holds(run, buffer, size)) return -EFAULT;
    return ac_fsetxattr(run, fd, name, ac_held_address(run, buffer), size);
}

#ifndef __cplusplus
#define ac_pwrite(run, fd, from, ...) AC_BY_TYPE(from, ac_pwrite)(run, fd, from, __VA_ARGS__)
#define ac_fsetxattr(run, fd, name, from, size) \
    AC_BY_TYPE(from, ac_fsetxattr)(run, fd, name, from, size)
#endif

AC_INLINE long ac_fchown(struct ac_run* run, int fd, __u32 user, __u32 group) {
    return AC_CALL(run, fchown, fd, user, group);
}

AC_INLINE long ac_fchmod(struct ac_run* run, int fd, __u32 mode) {
    return AC_CALL(run, fchmod, fd, mode);
}

// TIMES is two timespecs.
enum { AC_TIMES_BYTES = 4 * sizeof(__s64) };

AC_INLINE long ac_futimens(struct ac_run* run, int fd, const void* times) {
    if (!ac_holds(run, times, AC_TIMES_BYTES)) return -EFAULT;
    return AC_CALL(run, utimensat, fd, (__u64)0, ac_held_address(run, times), 0);
}

// The same three by name. None follows a symlink.
AC_INLINE long ac_lchownat(struct ac_run* run, int dirfd, const char* path, __u32 user,
                           __u32 group) {
    if (!ac_holds_text(run, path)) return -EFAULT;
    return AC_CALL(run, fchownat, dirfd, ac_held_address(run, path), user, group,
                   AT_SYMLINK_NOFOLLOW);
}

AC_INLINE long ac_lchmodat(struct ac_run* run, int dirfd, const char* path, __u32 mode) {
    if (!ac_holds_text(run, path)) return -EFAULT;
    return AC_CALL(run, fchmodat2, dirfd, ac_held_address(run, path), mode, AT_SYMLINK_NOFOLLOW);
}

AC_INLINE long ac_lutimensat(struct ac_run* run, int dirfd, const char* path, const void* times) {
    if (!ac_holds_text(run, path) || !ac_holds(run, times, AC_TIMES_BYTES)) return -EFAULT;
    return AC_CALL(run, utimensat, dirfd, ac_held_address(run, path), ac_held_address(run, times),
                   AT_SYMLINK_NOFOLLOW);
}

AC_END_WRAPPERS
