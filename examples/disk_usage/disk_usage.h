// The window: all that the driver and the program share.
#pragma once

#include <linux/stat.h>

#include "bpf/program.h"

enum { MAX_FILES = 512 };  // a power of two

struct disk_usage_window {
    __u32 count;  // the request
    __s32 fds[MAX_FILES];
    __u32 next;           // the progress
    __s32 error;          // the reply: 0, or the errno of fds[next]
    __u64 bytes;          // and the sum so far
    struct statx status;  // a call's buffers lie in the window too
};

extern const struct ac_program disk_usage_program;
