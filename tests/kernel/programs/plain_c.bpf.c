// SPDX-License-Identifier: GPL-2.0 OR MIT
// Each macro gives something that is ordinary in C, but that a program of the kit cannot do.
#include "bpf/anycall.h"

int strcmp(const char* one, const char* other);

struct window {
    __u32 left, order;
    char names[2][64];
};

AC_INLINE int step(struct ac_run* run, volatile struct window* window) {
    (void)run;
#if defined(libc_call)
    window->order = strcmp((char*)window->names[0], (char*)window->names[1]);
#elif defined(unbounded_loop)
    while (window->left > 0) window->left--;
#endif
    return AC_DONE;
}

AC_READS_WITH()
AC_PROGRAM(plain_c, struct window, step)
