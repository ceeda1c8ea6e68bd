// SPDX-License-Identifier: GPL-2.0 OR MIT
// The window of a region, which is a C function that anycall-cc has cut into steps.
//
// A step has no loop and makes no call. It leaves the number of the next step in the window, and
// returns a request. After this head, the window holds the function's arguments, its local arrays,
// and the values that pass from one step to another. All pointers are the caller's own addresses.
#pragma once

#include "kernel/signature.h"

// A request is the number of a kernel call, or one of these.
enum ac_request {
    AC_REQUEST_NOTHING = 64,
    AC_REQUEST_RETURN,
    AC_REQUEST_FUNCTION,  // call the last argument in user space, with the others
    AC_REQUEST_ABORT,     // the function has reached a place that C leaves undefined
};

enum {
    AC_MAX_ACCESS = 32,  // bytes in one load or store
    AC_LINE_SIZE = 256,  // divides any page size, so a line is as readable as any of its bytes
    AC_LINE_COUNT = 16,
};

// What the eBPF build has fetched from the caller's other memory, and has yet to write to it.
struct ac_region_cache {
    __u64 valid_lines;  // a bit for each
    __u64 write_address;
    __u64 write_size;
    __u64 has_faulted;
    __u64 fault_address;
    __u64 line_addresses[AC_LINE_COUNT];
    __u8 scratch[AC_MAX_ACCESS];
    __u8 write_bytes[AC_LINE_SIZE];
    __u8 lines[AC_LINE_COUNT][AC_LINE_SIZE];
};

struct ac_region_head {
    __u64 address;  // of the window
    __u32 step;
    __u32 request;
    __u64 arguments[ANYCALL_MAX_ARGUMENTS];
    __s64 result;
    int error;             // the function's errno
    __u8 was_interrupted;  // the requested call gave -EINTR, and will be made again
    __u8 eintr_is_final;   // calls are system calls, so the kernel has already restarted them
    struct ac_region_cache cache;
};

// Where the arguments start.
enum { AC_REGION_FRAME = (sizeof(struct ac_region_head) + 63) / 64 * 64 };
