// SPDX-License-Identifier: GPL-2.0 OR MIT
// Include this to write a program. The same file compiles to eBPF, for the anycall mode, and
// natively, for the burst mode.
//
// A program is a function that does one item of the job in its window:
//
//     AC_INLINE int step(struct ac_run* run, struct my_window* window) { ... }
//     AC_READS_WITH(openat, pread64, close)
//     AC_PROGRAM(my, struct my_window, step)
//
// It returns AC_NEXT after an item, AC_DONE when none is left, or AC_AGAIN if a call was
// interrupted. A run may end after any step, so progress belongs in the window, and so does every
// descriptor that outlives a step. One program serves all users and the verifier trusts it:
// initialise every local, and copy no pointer and no padded struct into the window.
//
// It declares its kernel calls, by their names in kernel/calls.h: with AC_READS_WITH if it changes
// no file, or else with AC_WRITES_WITH. The loader and the module hold it to that.
#pragma once

#include "bpf/calls.h"
#include "bpf/program.h"

enum { AC_NEXT = -1 };

#ifdef __bpf__

#include "kernel/uapi.h"

char ac_license[] SEC("license") = "Dual MIT/GPL";

// The declaration travels in the object file, as text.
#define AC_NEEDS(text) static const char ac_needs[] SEC("anycall_needs") = text;
#define AC_READS_WITH(...) AC_NEEDS("reads: " #__VA_ARGS__)
#define AC_WRITES_WITH(...) AC_NEEDS("writes: " #__VA_ARGS__)

// The loader takes the name and the hash from the function's name: my_0x0123456789abcdef.
#define AC_PASTE(name, hash) name##_##hash
#define AC_ENTRY(name, hash) SEC("syscall") int AC_PASTE(name, hash)(struct anycall_context * ac)

#define AC_PROGRAM(name, window_type, step)                                                \
    static long ac_turn(__u64 turn, void* context) {                                       \
        (void)turn;                                                                        \
        struct ac_run* run = context;                                                      \
        const int status = step(run, run->window);                                         \
        if (status == AC_DONE) run->status = AC_DONE;                                      \
        return status != AC_NEXT || anycall_should_stop() ? AC_BREAK : AC_CONTINUE;        \
    }                                                                                      \
    AC_ENTRY(name, AC_HASH) {                                                              \
        struct anycall_mapping* mapping = anycall_map(ac->address, sizeof(window_type));   \
        if (!mapping) return AC_NO_WINDOW;                                                 \
        struct ac_run run = {anycall_bytes(mapping, sizeof(window_type)), ac->address, 0}; \
        run.status = run.window ? AC_AGAIN : AC_NO_WINDOW;                                 \
        if (run.window) ac_loop(AC_MAX_TURNS, ac_turn, &run);                              \
        anycall_unmap(mapping);                                                            \
        return (int)run.status;                                                            \
    }

#else

#define AC_READS_WITH(...)
#define AC_WRITES_WITH(...)

#define AC_PROGRAM(name, window_type, step)                            \
    static int ac_native(void* window, __u64* calls) {                 \
        struct ac_run run = {window, (__u64)window, AC_NEXT, 0};       \
        while (run.status == AC_NEXT) run.status = step(&run, window); \
        *calls += run.calls;                                           \
        return (int)run.status;                                        \
    }                                                                  \
    const struct ac_program name##_program = {#name, AC_HASH, sizeof(window_type), ac_native};

#endif
