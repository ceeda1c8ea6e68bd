// SPDX-License-Identifier: GPL-2.0 OR MIT
// Include this to write a program. The same file compiles to eBPF, for the anycall and bytecode
// modes, and natively, for the burst mode.
//
// A program is a function that does one item of the request in its window:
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
// It must declare its kernel calls, by their names in kernel/calls.h: with AC_READS_WITH if it
// changes no file, or else with AC_WRITES_WITH. In both builds any other call gives -EPERM, as does
// a reader's open with a flag that could write. The loader refuses a program that has such a call.
#pragma once

#include "bpf/calls.h"
#include "bpf/program.h"

enum { AC_NEXT = -1 };

// An array of unknown size matches one of any size, until a declaration gives it its own.
extern char ac_declared[];
#define AC_DECLARED extern char ac_declared[2];
#define AC_REQUIRE_DECLARATION                                                       \
    _Static_assert(!__builtin_types_compatible_p(__typeof__(ac_declared), char[1]),  \
                   "the program declares no calls: add AC_READS_WITH(call, ...) or " \
                   "AC_WRITES_WITH(call, ...) before AC_PROGRAM");

#ifdef __bpf__

#include "kernel/uapi.h"

char ac_license[] SEC("license") = "Dual MIT/GPL";

// The declaration travels in the object file, as text.
#define AC_NEEDS(text) AC_DECLARED static const char ac_needs[] SEC("anycall_needs") = text;
#define AC_READS_WITH(...) AC_NEEDS("reads: " #__VA_ARGS__)
#define AC_WRITES_WITH(...) AC_NEEDS("writes: " #__VA_ARGS__)

// The loader takes the name and the hash from the function's name: my_0x0123456789abcdef.
#define AC_PASTE(name, hash) name##_##hash
#define AC_ENTRY(name, hash) SEC("syscall") int AC_PASTE(name, hash)(struct anycall_context * ac)

#define AC_PROGRAM(name, window_type, step)                                               \
    AC_REQUIRE_DECLARATION                                                                \
    static long ac_turn(__u64 turn, void* context) {                                      \
        (void)turn;                                                                       \
        struct ac_run* run = context;                                                     \
        const int status = step(run, run->window);                                        \
        if (status == AC_DONE) run->status = AC_DONE;                                     \
        return status != AC_NEXT || anycall_should_stop() ? AC_BREAK : AC_CONTINUE;       \
    }                                                                                     \
    AC_ENTRY(name, AC_HASH) {                                                             \
        struct anycall_mapping* mapping = anycall_map(ac->address, sizeof(window_type));  \
        if (!mapping) return AC_NO_WINDOW;                                                \
        struct ac_run run = {anycall_bytes(mapping, sizeof(window_type)), ac->address, 0, \
                             sizeof(window_type)};                                        \
        run.status = run.window ? AC_AGAIN : AC_NO_WINDOW;                                \
        if (run.window) ac_loop(AC_MAX_TURNS, ac_turn, &run);                             \
        anycall_unmap(mapping);                                                           \
        return (int)run.status;                                                           \
    }

#else

// AC_CALL_BITS(a, b) is 0 | AC_CALL_BIT(a) | AC_CALL_BIT(b). A macro cannot call itself, so each
// turn leaves the next to a later scan of the text, of which there are more than there are calls.
#define AC_SCAN_4(...) __VA_ARGS__
#define AC_SCAN_3(...) AC_SCAN_4(AC_SCAN_4(AC_SCAN_4(AC_SCAN_4(__VA_ARGS__))))
#define AC_SCAN_2(...) AC_SCAN_3(AC_SCAN_3(AC_SCAN_3(AC_SCAN_3(__VA_ARGS__))))
#define AC_SCAN(...) AC_SCAN_2(AC_SCAN_2(AC_SCAN_2(AC_SCAN_2(__VA_ARGS__))))
#define AC_LATER ()
#define AC_NEXT_BIT() AC_FIRST_BIT
#define AC_FIRST_BIT(name, ...) | AC_CALL_BIT(name) __VA_OPT__(AC_NEXT_BIT AC_LATER(__VA_ARGS__))
#define AC_CALL_BITS(...) (0ULL __VA_OPT__(AC_SCAN(AC_FIRST_BIT(__VA_ARGS__))))

static const __u64 ac_writing_calls = 0
#define ANYCALL_CALL(name, ...) \
    | (ANYCALL_EFFECT(__VA_ARGS__, 0) == ANYCALL_WRITES ? AC_CALL_BIT(name) : 0)
#include "kernel/calls.h"
    ;

#define AC_DECLARE(writes, ...)                                                             \
    AC_DECLARED                                                                             \
    AC_INLINE void ac_confine(struct ac_run* run) {                                         \
        run->denied_calls = ~AC_CALL_BITS(__VA_ARGS__) | ((writes) ? 0 : ac_writing_calls); \
        run->denied_open_flags = (writes) ? 0 : ~(__u64)AC_READING_FLAGS;                   \
    }
#define AC_READS_WITH(...) AC_DECLARE(false, __VA_ARGS__)
#define AC_WRITES_WITH(...) AC_DECLARE(true, __VA_ARGS__)

// AC_BYTECODE_FILE is the path of the eBPF build. It gets a section apart from the constants in
// use, so that only the bytecode mode touches its pages. The labels are global, because arm64's
// linker gives a section's local ones one slot in the GOT.
#ifdef AC_BYTECODE_FILE
#define AC_LABEL(label) ".globl " #label "\n.hidden " #label "\n" #label ":\n"
#define AC_EMBED(start, end)                                                      \
    __asm__(".pushsection .anycall_objects, \"a\"\n" AC_LABEL(                    \
        start) ".incbin \"" AC_BYTECODE_FILE "\"\n" AC_LABEL(end) ".popsection"); \
    extern const char(start)[], (end)[];
#define AC_EMBEDDED(start, end) .bytecode = (start), .bytecode_end = (end)
#else
#define AC_EMBED(start, end)
#define AC_EMBEDDED(start, end) .bytecode = NULL
#endif

#define AC_PROGRAM(name, window_type, step)                                                 \
    AC_REQUIRE_DECLARATION                                                                  \
    AC_EMBED(ac_object_##name, ac_end_of_object_##name)                                     \
    static int ac_native(void* window, __u64* calls) {                                      \
        struct ac_run run = {window, (__u64)window, AC_NEXT, sizeof(window_type), 0, 0, 0}; \
        ac_confine(&run);                                                                   \
        while (run.status == AC_NEXT) run.status = step(&run, window);                      \
        *calls += run.calls;                                                                \
        return (int)run.status;                                                             \
    }                                                                                       \
    const struct ac_program name##_program = {                                              \
        #name, AC_HASH, sizeof(window_type), ac_native,                                     \
        AC_EMBEDDED(ac_object_##name, ac_end_of_object_##name)};

#endif
