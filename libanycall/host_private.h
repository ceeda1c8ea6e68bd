// SPDX-License-Identifier: GPL-2.0 OR MIT
// Private to the library and its tests: the rule by which a newer call gives way to older ones, and
// what those ways share.
#pragma once

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "kernel/signature.h"
#include "libanycall/host.h"

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(hidden)

// Newer than most systems' headers, and the same on every architecture.
enum { AC_SYS_FCHMODAT2 = 452, AC_SYS_GETXATTRAT = 464, AC_SYS_LISTXATTRAT = 465 };

// What the process has learnt of its host, by the numbers of kernel/calls.h.
extern bool ac_missing_calls[ANYCALL_CALL_COUNT];

static inline bool ac_is_missing(enum anycall_call call) {
    return __atomic_load_n(&ac_missing_calls[call], __ATOMIC_RELAXED);
}

// Older seccomp profiles answer a call that they do not know with EPERM.
static inline bool ac_may_be_refusal(int error) { return error == ENOSYS || error == EPERM; }

// After CALL has failed with such an error. One file can give the same errors as a host, so the
// call is marked as missing only if it also refuses arguments that name no file.
void ac_probe_call(enum anycall_call call);

// The format of a path that leads to the very file that a descriptor holds, even a symlink.
#define AC_PROC_FD "/proc/self/fd/%d"

// After a call on such a path for FD has failed. Keeps errno.
bool ac_failed_for_lack_of_proc(int fd);

// What ac_native_open_beneath asks of openat2.
#define AC_BENEATH_FLAGS (O_PATH | O_DIRECTORY | O_CLOEXEC)
#define AC_BENEATH_RESOLVE (RESOLVE_BENEATH | RESOLVE_NO_SYMLINKS)

// The older way of ac_native_lchmodat. HELD is the file, opened with O_PATH.
int ac_chmod_held(int held, int dirfd, const char* name, mode_t mode);

// memmove, or EFAULT if the process cannot read all of FROM, or cannot write all of TO.
int ac_copy_if_readable(void* to, const void* from, size_t size);
int ac_copy_if_writable(void* to, const void* from, size_t size);

static inline int ac_fail_with(int error) {
    errno = error;
    return -1;
}

static inline void ac_close_keeping_errno(int fd) {
    const int error = errno;
    close(fd);
    errno = error;
}

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
