// SPDX-License-Identifier: GPL-2.0 OR MIT
#pragma once

#include <linux/types.h>

enum unruly_act {
    UNRULY_READ,
    UNRULY_WRITE,
    UNRULY_CHANGE_CONSTANT,
    UNRULY_SPIN,
    UNRULY_NEVER_FINISH,
    UNRULY_ALWAYS_AGAIN,
    UNRULY_RECURSE,
    UNRULY_CALL,
    UNRULY_OPEN,
    UNRULY_FUSED_OPEN,
    UNRULY_SHOW_ADDRESSES,
};

struct unruly_window {
    __u64 act;
    __s64 number;
    __s64 result;
    __u64 addresses[4];
    char path[256];
};
