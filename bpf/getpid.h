// SPDX-License-Identifier: GPL-2.0 OR MIT
// The paper's getpid burst: the cost of a kernel call with nothing in it.
#pragma once

#include "bpf/program.h"

struct getpid_window {
    __u64 count;  // request
    __u64 done;   // reply; zero it before the first run
    __s64 pid;
};

extern const struct ac_program getpid_program;
