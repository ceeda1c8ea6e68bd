// SPDX-License-Identifier: GPL-2.0 OR MIT
// Says that it only reads, but opens with its caller's flags. Its native build, which no loader
// sees, also makes calls that it may not.
#include "bpf/anycall.h"

#include "bpf/calls_write.h"
#include "tests/kernel/programs/reader.h"

AC_INLINE int step(struct ac_run* run, struct reader_window* w) {
    const int at = w->directory;
    w->opened[0] = (__s32)ac_openat(run, at, w->path, w->flags, 0600);
    w->opened[1] = (__s32)AC_CALL(run, openat, at, ac_address(run, w->path), w->flags, 0600);
    w->opened[2] = (__s32)ac_fused_openat(run, at, w->path, w->flags);
#ifndef __bpf__
    void* room = w->room;
    w->undeclared[0] = (__s32)ac_getpid(run);
    w->undeclared[1] = (__s32)ac_fused_statx(run, at, w->path, 0, 0, room);
    w->undeclared[2] = (__s32)ac_listxattrat(run, at, w->path, 0, room, 8);
    w->undeclared[3] = (__s32)ac_getxattrat(run, at, w->path, 0, w->path, room, 8, room);
    w->undeclared[4] = (__s32)ac_open_beneath(run, at, w->path, room);
    w->undeclared[5] = (__s32)ac_lchmodat(run, at, w->path, 0);
    w->undeclared[6] = (__s32)ac_unlinkat(run, at, w->path, 0);
#endif
    return AC_DONE;
}

#ifdef __bpf__
AC_READS_WITH(openat)
#else
AC_READS_WITH(openat, unlinkat)
#endif
AC_PROGRAM(reader, struct reader_window, step)
