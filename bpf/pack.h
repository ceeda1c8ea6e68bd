// SPDX-License-Identifier: GPL-2.0 OR MIT
// The window of the program `pack`: the status and all the data of many small files.
//
// It takes only a regular file that it can read whole and that does not change meanwhile. Any other
// is the driver's to open again, and to explain.
#pragma once

#include "bpf/program.h"

enum {
    PACK_MAX_FILES = 256,
    PACK_NAME_BYTES = 32 * 1024,
    PACK_MAX_SIZE = 256 * 1024,  // of a file. None is begun once this much data is in the window
};

struct pack_file {
    __s32 directory;
    __u32 name;  // where it starts in names
    __u32 data;  // where it starts in data
    __u32 is_read;
    __u64 status[32];  // a struct statx, from before the read
};

struct pack_window {
    __u32 count;
    __u32 next;        // less than count after a run that has filled data
    __u32 data_bytes;  // zero it before each run
    __s32 open_flags;
    __u64 status_after[32];
    struct pack_file files[PACK_MAX_FILES];
    char names[PACK_NAME_BYTES];
    char data[2 * PACK_MAX_SIZE];
};

extern const struct ac_program pack_program;
