// SPDX-License-Identifier: GPL-2.0 OR MIT
#pragma once

#include "bpf/program.h"

struct single_call_window {
    __u64 call;
    __u64 arguments[5];
    __u64 repeats;     // how many more times to make it, within the step
    __u64 is_endless;  // every step is followed by another
    __u64 afterwards;  // getpid or copy_to_caller, to be made after an interrupted call
    __s64 result;
    char bytes[3 * 4096];
};

extern const struct ac_program single_call_program;
