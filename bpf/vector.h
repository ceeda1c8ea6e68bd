// SPDX-License-Identifier: GPL-2.0 OR MIT
// The paper's vector open and vector close. They share a window, so what one opens, the other
// closes.
#pragma once

#include "bpf/program.h"

enum { VECTOR_MAX_ITEMS = 1024, VECTOR_NAME_BYTES = 64 * 1024 };

struct vector_item {
    __u32 name;    // open: where its path starts in names
    __s32 fd;      // open: the descriptor or a negative errno; close: what to close
    __s32 closed;  // close: 0 or a negative errno
};

struct vector_window {
    __u32 count;
    __u32 next;  // zero it before the first run
    __s32 dirfd;
    __s32 flags;
    __u32 mode;
    struct vector_item items[VECTOR_MAX_ITEMS];
    char names[VECTOR_NAME_BYTES];
};

extern const struct ac_program vector_open_program;
extern const struct ac_program vector_close_program;
