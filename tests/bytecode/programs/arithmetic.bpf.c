// SPDX-License-Identifier: GPL-2.0 OR MIT
// What the compiler makes of C, for comparing the interpreter with the native build.
#include "bpf/anycall.h"

#include "tests/bytecode/programs/arithmetic.h"

#define OPERATE(type, signed_type, results)                                      \
    {                                                                            \
        const type a = (type)window->a, b = (type)window->b;                     \
        const signed_type sa = (signed_type)a, sb = (signed_type)b;              \
        const unsigned shift = b % (8 * sizeof a);                               \
        __auto_type to = results;                                                \
        *to++ = a + b, *to++ = a - b, *to++ = a * b, *to++ = -a;                 \
        *to++ = a / (b | 1), *to++ = a % (b | 1), *to++ = a / 1000;              \
        *to++ = a | b, *to++ = a & b, *to++ = a ^ b, *to++ = a & (type) - 16;    \
        *to++ = a << shift, *to++ = a >> shift, *to++ = sa >> shift;             \
        *to++ = a << 7, *to++ = a >> 7, *to++ = sa >> 7, *to++ = a * (type) - 3; \
        *to++ = a == b, *to++ = a<b, *to++ = a <= b, *to++ = a>(type) - 5;       \
        *to++ = sa<sb, *to++ = sa <= sb, *to++ = sa> - 5, *to = sa < 5;          \
    }

static const __u16 primes[8] = {2, 3, 5, 7, 11, 13, 17, 65521};

__attribute__((noinline)) static __u64 mix(__u64 a, __u64 b, __u64 c, __u64 d, __u64 e) {
    volatile __u64 locals[4] = {a, b, c, d};
    return locals[e & 3] * 0x9e3779b97f4a7c15 + primes[e >> 2 & 7];
}

__attribute__((noinline)) __u64 arithmetic_mix_twice(__u64 a, __u64 b) {
    volatile __u64 kept = a ^ b;
    return mix(a, b, a + b, a - b, b) + mix(b, a, 1, 2, a) + kept;
}

static long add_turn(__u64 turn, void* context) {
    *(__u64*)context += turn;
    return turn == 40 ? AC_BREAK : AC_CONTINUE;
}

AC_INLINE int step(struct ac_run* run, struct arithmetic_window* window) {
    (void)run;
    OPERATE(__u64, __s64, window->wide)
    OPERATE(__u32, __s32, window->narrow)
    const __u64 a = window->a, b = window->b;
    __u64* to = window->others;
    *to++ = __builtin_bswap16((__u16)a);
    *to++ = __builtin_bswap32((__u32)a);
    *to++ = __builtin_bswap64(a);
    *to++ = (__s8)a + (__s16)b + (__s64)(__s32)a;
    *to++ = arithmetic_mix_twice(a, b);
    *to++ = (__u8) "a string literal"[a & 15];
    __u64 sum = a;
    ac_loop(b & 63, add_turn, &sum);
    *to++ = sum;
    window->bytes[a & 15] = (__u8)b;
    *to++ = ac_load64(&window->bytes[b & 7]);
    *to++ = __sync_fetch_and_add(&window->wide_cell, a);
    *to++ = __sync_fetch_and_xor(&window->wide_cell, b);
    *to++ = __sync_fetch_and_or(&window->narrow[0], (__u32)b);
    *to++ = __sync_fetch_and_and(&window->narrow[1], (__u32)a);
    *to++ = __sync_val_compare_and_swap(&window->a, b, 7);
    *to++ = __sync_val_compare_and_swap(&window->narrow[2], (__u32)a, 7);
    *to = __sync_lock_test_and_set(&window->b, a);
    return AC_DONE;
}

AC_READS_WITH()
AC_PROGRAM(arithmetic, struct arithmetic_window, step)
