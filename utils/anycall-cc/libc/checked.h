// SPDX-License-Identifier: GPL-2.0 OR MIT
// What glibc's headers call under _FORTIFY_SOURCE. ROOM is the size of the destination.
#pragma once

#include <stdbool.h>

#include "files.h"
#include "sockets.h"
#include "text.h"

void __chk_fail(void);

static void require(bool fits) {
    if (!fits) CALL_IN_USER_SPACE(__chk_fail, 0, 0, 0, 0);
}

#define CHECKED(name, Source)                                                      \
    void* LIBC(__##name##_chk)(byte * to, Source from, size_t size, size_t room) { \
        require(size <= room);                                                     \
        return LIBC(name)(to, from, size);                                         \
    }
CHECKED(memcpy, const byte*)
CHECKED(memmove, const byte*)
CHECKED(mempcpy, const byte*)
CHECKED(memset, int)
CHECKED(strncpy, const byte*)

#define CHECKED_STRING(name, kept)                                         \
    void* LIBC(__##name##_chk)(byte * to, const byte* from, size_t room) { \
        require(room == (size_t)-1 || (kept) + LIBC(strlen)(from) < room); \
        return LIBC(name)(to, from);                                       \
    }
CHECKED_STRING(stpcpy, 0)
CHECKED_STRING(strcpy, 0)
CHECKED_STRING(strcat, LIBC(strlen)(to))

void* LIBC(__strncat_chk)(byte* to, const byte* from, size_t size, size_t room) {
    require(LIBC(strlen)(to) + LIBC(strnlen)(from, size) < room);
    return LIBC(strncat)(to, from, size);
}

int LIBC(__open_2)(const char* path, int flags) { return LIBC(open)(path, flags, 0); }

int LIBC(__openat_2)(int dirfd, const char* path, int flags) {
    return LIBC(openat)(dirfd, path, flags, 0);
}

ssize_t LIBC(__read_chk)(int fd, void* into, size_t size, size_t room) {
    require(size <= room);
    return LIBC(read)(fd, into, size);
}

ssize_t LIBC(__pread_chk)(int fd, void* into, size_t size, off_t offset, size_t room) {
    require(size <= room);
    return LIBC(pread)(fd, into, size, offset);
}

ssize_t LIBC(__readlinkat_chk)(int dirfd, const char* path, char* into, size_t size, size_t room) {
    require(size <= room);
    return LIBC(readlinkat)(dirfd, path, into, size);
}

ssize_t LIBC(__readlink_chk)(const char* path, char* into, size_t size, size_t room) {
    return LIBC(__readlinkat_chk)(AT_FDCWD, path, into, size, room);
}

ssize_t LIBC(__recv_chk)(int fd, void* into, size_t size, size_t room, int flags) {
    require(size <= room);
    return LIBC(recv)(fd, into, size, flags);
}

ssize_t LIBC(__recvfrom_chk)(int fd, void* into, size_t size, size_t room, int flags, void* peer,
                             socklen_t* peer_size) {
    require(size <= room);
    return LIBC(recvfrom)(fd, into, size, flags, peer, peer_size);
}

int LIBC(__poll_chk)(struct pollfd* fds, nfds_t count, int timeout, size_t room) {
    require(count <= room / sizeof *fds);
    return LIBC(poll)(fds, count, timeout);
}
