// SPDX-License-Identifier: GPL-2.0 OR MIT
// One read of an open directory, and the status of each entry in it. For trees there is walk.h.
#pragma once

#include <linux/stat.h>

#include "bpf/program.h"
#include "bpf/record.h"

enum { READDIRPLUS_MAX_ENTRIES = 1024, READDIRPLUS_RECORD_BYTES = 32 * 1024 };

struct readdirplus_entry {
    __u32 name;    // where it starts in records
    __s32 result;  // 0 or a negative errno
    struct statx status;
};

struct readdirplus_window {
    __s32 fd;
    __u32 read_bytes;  // the read gives an entry for AC_SHORTEST_RECORD of them, at most

    // The reply. Zero these four before the first run. No entry and no error is the end.
    __s32 result;  // 0, or the negative errno of the read
    __u32 count;
    __u32 next;  // in records
    __u32 end;
    struct readdirplus_entry entries[READDIRPLUS_MAX_ENTRIES];
    char records[READDIRPLUS_RECORD_BYTES + sizeof(struct ac_record)];
};

extern const struct ac_program readdirplus_program;
