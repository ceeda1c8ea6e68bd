// SPDX-License-Identifier: GPL-2.0 OR MIT
// The newer system calls, for a driver that makes them itself. Each takes an older way where the
// host lacks or refuses the call, as it does for a program's native build. Unless it says
// otherwise, a function fails with -1 and errno.
#pragma once

#include <fcntl.h>
#include <linux/types.h>
#include <stdbool.h>
#include <sys/stat.h>

#ifdef __cplusplus
extern "C" {
#endif

// On a host without statx, it gives no birth time and no attributes.
int ac_native_statx(int dirfd, const char* path, int flags, unsigned mask, struct statx* status);

// Opens the directory PATH beneath ANCHOR, for use as a dirfd, by a way without symlinks.
int ac_native_open_beneath(int anchor, const char* path);

// Follows no symlink, not even one that takes the file's place meanwhile.
int ac_native_lchmodat(int dirfd, const char* name, mode_t mode);

// Gets the attribute NAME, or the list of names if that is null. FLAGS is 0 or AT_SYMLINK_NOFOLLOW.
// Before Linux 6.13 and without /proc, any DIRFD but AT_FDCWD gives ENOSYS.
long ac_native_xattr(int dirfd, const char* path, int flags, const char* name, void* into,
                     __u32 size);

// openat2's flag for opening only a regular file, which is newer than most systems' headers.
#define AC_OPENAT2_REGULAR (1ULL << 32)
bool ac_has_openat2_regular(void);

#ifdef __cplusplus
}
#endif
