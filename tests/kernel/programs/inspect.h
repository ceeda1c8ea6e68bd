// SPDX-License-Identifier: GPL-2.0 OR MIT
// Stats one file, then opens, reads and closes it: with the fused calls or with the plain ones.
#pragma once

#include <linux/types.h>

struct inspect_window {
    __u32 fused;
    __s32 dirfd;  // for the stat
    __s32 open_dirfd;
    __s32 stat_flags;
    __u32 stat_mask;
    __s32 open_flags;
    __u32 leaves_open;
    __u32 regular_only;     // for the fused open
    __u64 stats_and_reads;  // stats the open file too, and reads twice at its position
    __u64 count;
    __s64 offset;

    __s64 stated;  // the calls' results
    __s64 opened;
    __s64 read;
    __s64 closed;
    __s64 stated_open;
    __u64 status[32];  // a struct statx
    __u64 open_status[32];
    char bytes[64];
    char path[1024];
};
