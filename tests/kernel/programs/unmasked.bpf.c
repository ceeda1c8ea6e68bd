// SPDX-License-Identifier: GPL-2.0 OR MIT
// Trusts an index from its window. The faulty load itself is in one of the kit's headers.
#include "bpf/anycall.h"

struct window {
    __u64 word;
    __u32 index;
    char bytes[64];
};

AC_INLINE int step(struct ac_run* run, struct window* window) {
    (void)run;
    window->word = ac_load64(&window->bytes[window->index]);
    return AC_DONE;
}

AC_READS_WITH()
AC_PROGRAM(unmasked, struct window, step)
