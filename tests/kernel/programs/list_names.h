// SPDX-License-Identifier: GPL-2.0 OR MIT
// One listxattrat.
#pragma once

#include <linux/types.h>

struct list_names_window {
    __s64 result;
    __u32 size;
    char path[4096];
    char names[128 * 1024];
};
