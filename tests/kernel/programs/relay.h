// SPDX-License-Identifier: GPL-2.0 OR MIT
#pragma once

#include "bpf/program.h"

struct relay_request {
    __u64 heap;  // ten bytes of the caller's
    __s32 near;  // the ends of a connection
    __s32 far;
    __s32 directory;
    __s32 file;
    char name[8];  // of that file

    __s64 results[18];
    __u64 event_data[2];
    __s64 file_size;
    __s64 time_left;
    __u32 name_sizes[2];
    char names[2][32];
};

extern const struct ac_program relay_program;
