// SPDX-License-Identifier: GPL-2.0 OR MIT
// Reads one extended attribute of a file, and lists them all.
#include "bpf/anycall.h"

#include "tests/kernel/programs/attributes.h"

AC_INLINE int step(struct ac_run* run, struct attributes_window* w) {
    const __u32 size = w->size;
    w->value_result = ac_getxattrat(run, w->directory, w->path, w->flags, w->name,
                                    size ? w->value : NULL, size, (void*)w->scratch);
    w->list_result =
        ac_listxattrat(run, w->directory, w->path, w->flags, size ? w->list : NULL, size);
    return AC_DONE;
}

AC_READS_WITH(getxattrat, listxattrat)
AC_PROGRAM(attributes, struct attributes_window, step)
