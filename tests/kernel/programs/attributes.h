// SPDX-License-Identifier: GPL-2.0 OR MIT
#pragma once

#include "bpf/program.h"

struct attributes_window {
    __s32 directory;
    __s32 flags;
    __u32 size;  // with 0, the calls get no buffer
    char path[64];
    char name[512];

    __s64 value_result;
    __s64 list_result;
    __u64 scratch[2];
    char value[1024];
    char list[1024];
};

extern const struct ac_program attributes_program;
