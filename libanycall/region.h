// Private to the project: what the code from anycall-cc calls.
#pragma once

#include "bpf/region.h"

#ifdef __cplusplus
extern "C" {
#endif

// utils/anycall-cc/stub.cpp writes one for each marked function. Every field has eight bytes.
struct ac_region {
    const char* name;
    __u64 hash;
    __u64 window_size;
    __u64 calls;       // a bit for each kernel call that it makes
    __u64 frame_size;  // of the result, the arguments and the captured addresses
    // The native twin of the steps. It returns an ac_request.
    long (*step)(struct ac_region_head* window);
    const char* object;
    __u64 object_size;
    struct ac_region_state* state;  // null until the first call
};

// Runs the function on FRAME, and leaves the result there. Returns 0, with nothing done, if the
// caller should run its own native code instead.
int ac_region_run(struct ac_region* region, void* frame);

#ifdef __cplusplus
}
#endif
