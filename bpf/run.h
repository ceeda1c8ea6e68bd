// SPDX-License-Identifier: GPL-2.0 OR MIT
// One run of a program, and the two checks on its calls: that their pointers lie in the window, and
// that it has declared them. In the kernel, the module makes the second.
#pragma once

#include "bpf/portable.h"
#include "kernel/kfuncs.h"

#ifndef __bpf__
#include <fcntl.h>
#include <unistd.h>
#endif

struct ac_run {
    void* window;
    __u64 address;  // of the window, in the caller's memory
    long status;
    __u64 size;  // of the window's layout
#ifndef __bpf__
    __u64 calls;
    __u64 denied_calls;  // a bit for each line of kernel/calls.h
    __u64 denied_open_flags;
#endif
};

// No process has memory here, nor anywhere near, even if arm64 takes the top byte for a tag.
#define AC_NO_ADDRESS (3ULL << 62 | 1ULL << 55)

AC_BEGIN_WRAPPERS

// The verifier subtracts only a pointer from a pointer, and PLACE may be a mere number. Converting
// the byte order changes no bit, but makes a number of either.
AC_INLINE __u64 ac_number(const void* place) {
    __u64 number = (__u64)place;
#ifdef __bpf__
    __asm__("%0 = le64 %0" : "+r"(number));
#endif
    return number;
}

// Unless PLACE lies in the window, this gives a kernel address away.
AC_INLINE __u64 ac_offset(const struct ac_run* run, const void* place) {
    return ac_number(place) - ac_number(run->window);
}

AC_INLINE bool ac_fits(const struct ac_run* run, __u64 offset, __u64 size) {
#ifndef __bpf__
    // A driver that makes the calls itself, with no program, states no size.
    if (run->size == 0) return true;
#endif
    return size <= run->size && offset <= run->size - size;
}

// Whether SIZE bytes at PLACE lie in the window.
AC_INLINE bool ac_holds(const struct ac_run* run, const void* place, __u64 size) {
#ifndef __bpf__
    // For the compiler, which warns of a null that might reach libc.
    if (!place) return false;
#endif
    return ac_fits(run, ac_offset(run, place), size);
}

// Text needs no length: if it does not end, it meets the unmapped page after the window.
AC_INLINE bool ac_holds_text(const struct ac_run* run, const char* text) {
    return ac_holds(run, text, 1);
}

// PLACE again, in a form that the verifier lets a program read and write whatever it came from, or
// null unless SIZE bytes there lie in the window. SIZE is a constant.
AC_INLINE void* ac_checked(const struct ac_run* run, const void* place, __u64 size) {
    const __u64 offset = ac_opaque(ac_offset(run, place));
    return ac_fits(run, offset, size) ? (char*)run->window + offset : NULL;
}

// The caller's address for a place that has been checked.
AC_INLINE __u64 ac_held_address(const struct ac_run* run, const void* place) {
    return run->address + ac_offset(run, place);
}

// The caller's address for a place in the window. For any other, one that gives EFAULT.
AC_INLINE __u64 ac_address(const struct ac_run* run, const void* place) {
    return ac_holds(run, place, 0) ? ac_held_address(run, place) : AC_NO_ADDRESS;
}

AC_END_WRAPPERS

// AC_CALL(run, NAME, ...) makes the kernel call NAME. It takes the caller's addresses, not
// pointers. AC_FUSED_CALL asks for the module's shorter way, which only the kernel has.
#ifdef __bpf__

#define AC_CALL(run, name, ...) ((void)(run), anycall_##name(__VA_ARGS__))
#define AC_FUSED_CALL(run, name, ...) AC_CALL(run, fused_##name, __VA_ARGS__)

#else

#ifdef __cplusplus
extern "C" {
#endif

// libanycall's table of what each kernel call is on the host, by the numbers of kernel/calls.h.
// An entry takes the call's arguments, and then zeros. An error is a negative errno.
typedef long ac_host_call(long a, long b, long c, long d, long e);
extern ac_host_call* const ac_host_calls[ANYCALL_CALL_COUNT];

// anycall_regular_openat on the host. It takes several system calls, and adds them to *CALLS.
long ac_native_regular_openat(int dirfd, const char* path, int flags, bool block_devices,
                              __u64* calls);

#ifdef __cplusplus
}
#endif

// glibc's O_LARGEFILE is 0, but F_GETFL gives the kernel's.
#if defined(__x86_64__)
#define AC_LARGEFILE 0100000
#elif defined(__aarch64__)
#define AC_LARGEFILE 0400000
#else
#define AC_LARGEFILE 0
#endif
// NOLINTNEXTLINE(misc-redundant-expression): O_RDONLY is 0 too
#define AC_READING_FLAGS (ANYCALL_READING_FLAGS | AC_LARGEFILE)

#define AC_CALL_BIT(name) (1ULL << ANYCALL_NR_##name)

// Whether the program's declaration allows CALL. THIRD is its third argument: openat's flags.
AC_INLINE bool ac_allows(const struct ac_run* run, enum anycall_call call, long third) {
    if (run->denied_calls >> call & 1) return false;
    return call != ANYCALL_NR_openat || !(run->denied_open_flags & (__u64)third);
}

// Checks, counts and makes one call.
AC_INLINE long ac_call_host(struct ac_run* run, enum anycall_call call, long a, long b, long c,
                            long d, long e) {
    if (!ac_allows(run, call, c)) return -EPERM;
    if (ANYCALL_IS_COPY(call)) {
        const __u64 place = (__u64)(call == ANYCALL_NR_copy_to_caller ? b : a);
        if (!ac_fits(run, place - run->address, (__u64)c)) return -EFAULT;
    } else {
        run->calls++;
    }
    return ac_host_calls[call](a, b, c, d, e);
}

// For a system call that is not in the table: counts it, and turns its -1 into a negative errno.
AC_INLINE long ac_count(struct ac_run* run, long result) {
    run->calls++;
    return result < 0 ? -errno : result;
}

#define AC_FIVE(a, b, c, d, e, ...) (long)(a), (long)(b), (long)(c), (long)(d), (long)(e)
#define AC_CALL(run, name, ...) \
    ac_call_host(run, ANYCALL_NR_##name, AC_FIVE(__VA_ARGS__ __VA_OPT__(, ) 0, 0, 0, 0, 0, 0))
#define AC_FUSED_CALL AC_CALL

#endif
