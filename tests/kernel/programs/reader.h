// SPDX-License-Identifier: GPL-2.0 OR MIT
#pragma once

#include "bpf/program.h"

enum { READER_OPENS = 3, READER_UNDECLARED = 7 };

struct reader_window {
    __s32 directory;
    __s32 flags;
    char path[8];
    __s32 opened[READER_OPENS];
    __s32 undeclared[READER_UNDECLARED];  // natively
    __u64 room[64];
};

extern const struct ac_program reader_program;
