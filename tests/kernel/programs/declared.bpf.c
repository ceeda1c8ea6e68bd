// SPDX-License-Identifier: GPL-2.0 OR MIT
// Says that it only reads, but opens with its caller's flags. Each macro spoils the declaration.
#include "bpf/anycall.h"
#include "bpf/vector.h"

AC_INLINE int step(struct ac_run* run, struct vector_window* window) {
    window->items[0].fd = (__s32)ac_openat(run, AT_FDCWD, window->names, window->flags, 0644);
    return AC_DONE;
}

#if defined(undeclared_call)
AC_READS_WITH(close)
#elif defined(writing_reader)
AC_READS_WITH(openat, unlinkat)
#elif defined(unknown_call)
AC_READS_WITH(openat, execve)
#else
AC_READS_WITH(openat)
#endif
AC_PROGRAM(declared, struct vector_window, step)
