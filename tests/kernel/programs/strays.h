// SPDX-License-Identifier: GPL-2.0 OR MIT
#pragma once

#include "bpf/program.h"

enum stray { STRAY_STACK, STRAY_GLOBAL, STRAY_HEAP, STRAY_NULL, STRAY_BEFORE, STRAY_AFTER };
enum { STRAY_KINDS = 6, STRAY_CALLS = 64, OVERRUN_CALLS = 40, STRAY_MESSAGES = 6 };

struct strays_window {
    __u64 heap;    // an address in the caller's memory
    __s32 socket;  // with a datagram waiting
    __u32 size;

    __s32 results[STRAY_KINDS][STRAY_CALLS];
    __u64 addresses[STRAY_KINDS];
    __s32 overruns[OVERRUN_CALLS];
    __s32 messages[STRAY_KINDS + 1][STRAY_MESSAGES];
    __s32 to_the_end;  // a receive that just fits

    __u64 room[64];
    char last[8];
};

extern const struct ac_program strays_program;
