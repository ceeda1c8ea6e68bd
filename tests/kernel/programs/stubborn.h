// SPDX-License-Identifier: GPL-2.0 OR MIT
// Calls getpid whatever it is told, and then closes a descriptor.
#pragma once

#include <linux/types.h>

struct stubborn_window {
    __u32 tries;
    __u32 asks;  // whether it asks after each call if it should stop
    __s32 fd;
    __u32 succeeded;
    __s64 last_result;
    __s64 closed;
};
