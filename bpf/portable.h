// SPDX-License-Identifier: GPL-2.0 OR MIT
// The idioms that let one piece of C pass the eBPF verifier and compile natively.
//
// Other threads can change a window at any time, and the verifier knows nothing of its contents.
// So read an index once and mask it, with ac_index, and leave a record's slack after each
// power-of-two array. Loop with ac_loop, and keep whatever changes from turn to turn in the
// window: with a counter on the stack, the verifier gives up.
#pragma once

#include <linux/types.h>

#ifdef __bpf__
#include <linux/bpf.h>
#include <linux/errno.h>
#include <stddef.h>

#include <bpf/bpf_helpers.h>
#else
#include <errno.h>
#include <stddef.h>
#endif

#include <stdbool.h>

#define AC_INLINE static inline __attribute__((always_inline))

// A function between these has no lines of its own in an object, so that a rejection or a violation
// names the program's line that called it.
#ifdef __bpf__
#define AC_BEGIN_WRAPPERS \
    _Pragma("clang attribute push(__attribute__((nodebug)), apply_to = hasType(functionType))")
#define AC_END_WRAPPERS _Pragma("clang attribute pop")
#else
#define AC_BEGIN_WRAPPERS
#define AC_END_WRAPPERS
#endif

// What the body of a loop returns.
enum { AC_CONTINUE = 0, AC_BREAK = 1 };

// The most turns that bpf_loop allows.
enum { AC_MAX_TURNS = 1 << 23 };

AC_BEGIN_WRAPPERS

// Hides what the compiler knows of a value, so that it keeps the check that the verifier needs.
AC_INLINE __u64 ac_opaque(__u64 value) {
#ifdef __bpf__
    __asm__ volatile("" : "+r"(value));
#endif
    return value;
}

// VALUE as an index below SIZE, a power of two.
AC_INLINE __u64 ac_index(__u64 value, __u64 size) { return ac_opaque(value) & (size - 1); }

// A word that the driver's other threads change on purpose while the program runs.
AC_INLINE __u32 ac_shared(const __u32* word) {
#ifdef __bpf__
    return *(const volatile __u32*)word;
#else
    return __atomic_load_n(word, __ATOMIC_RELAXED);
#endif
}

AC_INLINE void ac_loop(__u32 turns, long (*body)(__u64 turn, void* context), void* context) {
#ifdef __bpf__
    bpf_loop(turns, body, context, 0);
#else
    for (__u32 turn = 0; turn < turns && body(turn, context) == AC_CONTINUE; turn++) {
    }
#endif
}

// Eight bytes from any address. For eBPF, memcpy would load them one by one.
AC_INLINE __u64 ac_load64(const void* address) {
#ifdef __bpf__
    return *(const __u64*)address;
#else
    __u64 value = 0;
    __builtin_memcpy(&value, address, sizeof value);
    return value;
#endif
}

AC_END_WRAPPERS
