// SPDX-License-Identifier: GPL-2.0 OR MIT
// The program around a region's steps: it runs them, and makes the calls that they request.
// anycall-cc compiles it for each region, with these definitions:
//
//     AC_REGION_NAME    the program's name
//     AC_REGION_SIZE    the power of two below which every access starts
//     AC_REGION_CALLS   a bit for each kernel call that the region makes
//     AC_REGION_NEEDS   the same as a declaration
#include "bpf/anycall.h"

#include "bpf/region_memory.h"

struct ac_region_window {
    struct ac_region_head head;
    char frame[AC_REGION_SIZE + AC_MAX_ACCESS - sizeof(struct ac_region_head)];
};

// Runs one step, and returns its request.
long ac_region_step(struct ac_region_window* window);

#define AC_ARGUMENT_a 0
#define AC_ARGUMENT_b 1
#define AC_ARGUMENT_c 2
#define AC_ARGUMENT_d 3
#define AC_ARGUMENT_e 4
#define AC_ARGUMENT(kind, name) (ANYCALL_TYPE_##kind) head->arguments[AC_ARGUMENT_##name]

AC_INLINE long make_call(const struct ac_region_head* head, __u32 call) {
#define ANYCALL_CALL(name, ...)                             \
    if (AC_REGION_MAKES(name) && call == ANYCALL_NR_##name) \
        return anycall_##name(ANYCALL_EACH(AC_ARGUMENT, , __VA_ARGS__));
#include "kernel/calls.h"
    return -EPERM;
}

// A call is an item of its own. So a signal's handler runs before and after it, as in plain C.
AC_INLINE int call(struct ac_region_head* head, __u32 request) {
    const long result = make_call(head, request);
    // After close, the descriptor is gone in any case.
    head->was_interrupted =
        result == -EINTR && request != ANYCALL_NR_close && !head->eintr_is_final;
    if (head->was_interrupted) return AC_AGAIN;
    head->result = result;
    head->request = AC_REQUEST_NOTHING;
    return AC_NEXT;
}

// Asking whether the run should stop costs as much as a step.
enum { STEPS_PER_ITEM = 16 };

AC_INLINE int item(struct ac_run* run, struct ac_region_window* window) {
    (void)run;
    struct ac_region_head* head = &window->head;
    __u32 request = head->request;
    if (request < AC_REQUEST_NOTHING) return call(head, request);

#pragma unroll
    for (int count = 0; count < STEPS_PER_ITEM; count++) {
        request = (__u32)ac_region_step(window);
        if (request != AC_REQUEST_NOTHING) break;
    }
    head->request = request;
    if (request != AC_REQUEST_NOTHING) ac_region_sync(head);
    return request > AC_REQUEST_NOTHING || head->cache.has_faulted ? AC_DONE : AC_NEXT;
}

AC_NEEDS(AC_REGION_NEEDS)
AC_PROGRAM(AC_REGION_NAME, struct ac_region_window, item)
