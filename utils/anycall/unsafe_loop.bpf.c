// SPDX-License-Identifier: GPL-2.0 OR MIT
// A program that a sound verifier rejects. It is only ever offered to the verifier, and never run.
//
// Before commit ab5cfac139ab, in Linux 6.7 and 6.6.y, the verifier checks the callback of bpf_loop
// for its first turn alone. This one's second turn writes far outside the stack.
#include "bpf/portable.h"

// The tests have a command that takes any verifier for sound: for it, the first turn is wrong too.
#ifndef FIRST_INDEX
#define FIRST_INDEX 0
#endif

struct cursor {
    __u64 index;
    char bytes[8];
};

static long turn(__u64 number, void* context) {
    (void)number;
    volatile struct cursor* cursor = context;
    cursor->bytes[cursor->index] = 1;
    cursor->index = 100000;
    return AC_CONTINUE;
}

SEC("syscall") int unsafe_loop(void* context) {
    (void)context;
    struct cursor cursor = {.index = FIRST_INDEX};
    ac_loop(2, turn, &cursor);
    return 0;
}

char ac_license[] SEC("license") = "Dual MIT/GPL";
