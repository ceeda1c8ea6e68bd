// SPDX-License-Identifier: GPL-2.0 OR MIT
// Directory streams. A region has no heap, so the compiler gives each call of opendir or fdopendir
// a stream in the frame, as a first argument, and refuses a function that could let it out.
#pragma once

#include <dirent.h>
#include <limits.h>

#include "files.h"

struct stream {
    int fd;
    unsigned next;
    unsigned end;
    _Alignas(struct dirent) char entries[8192];
};

// For the compiler, which takes the size from it.
struct stream LIBC(stream);

ssize_t LIBC(getdents64)(int fd, void* into, size_t size) {
    return LONG_CALL(getdents64, fd, into, size > INT_MAX ? INT_MAX : size);
}

static struct stream* start_stream(struct stream* stream, int fd) {
    stream->fd = fd;
    stream->next = stream->end = 0;
    return fd < 0 ? NULL : stream;
}

struct stream* LIBC(opendir)(struct stream* stream, const char* path) {
    return start_stream(stream, LIBC(open)(path, O_NONBLOCK | O_DIRECTORY | O_CLOEXEC, 0));
}

// Unlike glibc's, this leaves FD_CLOEXEC as it is: fcntl would make a writer of every such region.
struct stream* LIBC(fdopendir)(struct stream* stream, int fd) {
    struct stat status;
    if (LIBC(fstat)(fd, &status) != 0) return NULL;
    return start_stream(stream, S_ISDIR(status.st_mode) ? fd : (int)fail_with(ENOTDIR));
}

struct dirent* LIBC(readdir)(struct stream* stream) {
    if (stream->next >= stream->end) {
        const int error = ac_region_window.error;
        const ssize_t size = LIBC(getdents64)(stream->fd, stream->entries, sizeof stream->entries);
        // A directory that has been removed is empty.
        if (size < 0 && ac_region_window.error == ENOENT) ac_region_window.error = error;
        if (size <= 0) return NULL;
        stream->next = 0;
        stream->end = (unsigned)size;
    }
    struct dirent* entry = (struct dirent*)(stream->entries + stream->next);
    stream->next += entry->d_reclen;
    return entry;
}

void LIBC(rewinddir)(struct stream* stream) {
    LIBC(lseek)(stream->fd, 0, SEEK_SET);
    start_stream(stream, stream->fd);
}

int LIBC(dirfd)(const struct stream* stream) { return stream->fd; }

int LIBC(closedir)(const struct stream* stream) {
    return stream ? LIBC(close)(stream->fd) : (int)fail_with(EINVAL);
}
