// SPDX-License-Identifier: GPL-2.0 OR MIT
// statx for a list of paths.
#pragma once

#include <linux/stat.h>

#include "bpf/vector.h"

struct vector_stat_window {
    struct vector_window paths;  // as for vector open, but the flags are statx's
    __u32 mask;
    __s32 results[VECTOR_MAX_ITEMS];  // 0 or a negative errno
    struct statx statuses[VECTOR_MAX_ITEMS];
};

extern const struct ac_program vector_stat_program;
