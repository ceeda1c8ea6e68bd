// SPDX-License-Identifier: GPL-2.0 OR MIT
#pragma once

#include "bpf/program.h"

struct arithmetic_window {
    __u64 a, b;
    __u64 wide[32];
    __u32 narrow[32];
    __u64 others[16];
    __u64 wide_cell;
    __u8 bytes[16];
};

extern const struct ac_program arithmetic_program;
