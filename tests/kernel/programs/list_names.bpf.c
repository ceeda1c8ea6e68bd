// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "tests/kernel/programs/list_names.h"
#include "bpf/anycall.h"

AC_INLINE int step(struct ac_run* run, struct list_names_window* window) {
    window->result = ac_listxattrat(run, AT_FDCWD, window->path, 0, window->names, window->size);
    return AC_DONE;
}

AC_READS_WITH(listxattrat)
AC_PROGRAM(list_names, struct list_names_window, step)
