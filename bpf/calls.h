// SPDX-License-Identifier: GPL-2.0 OR MIT
// libc-style calls: kernel calls in eBPF, system calls natively. Pointers must lie in the window.
// An error is a negative errno. After -EINTR nothing was done: close what the item opened and
// return AC_AGAIN.
#pragma once

#include "bpf/portable.h"

#ifdef __bpf__
#include <linux/fcntl.h>

#include "kernel/kfuncs.h"
#else
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>
#endif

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
