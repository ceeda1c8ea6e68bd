// SPDX-License-Identifier: GPL-2.0 OR MIT
// The copies from and to the caller, outside the kernel. A bad address must give EFAULT, and a
// library may not catch SIGSEGV, so futex tries a word of each page first. Sandboxes that refuse
// process_vm_readv allow that, and it needs no descriptor. Memory that another thread unmaps
// meanwhile faults, as it would in plain C.
#include <linux/futex.h>
#include <stdint.h>

#include "libanycall/host_private.h"

enum { MIN_PAGE_SIZE = 4096 };

// Compares the word, and then wakes and moves no waiter.
static long try_reading(uintptr_t word) {
    uint32_t unused = 0;
    return syscall(SYS_futex, word, FUTEX_CMP_REQUEUE_PRIVATE, 0L, 0L, &unused, 0L);
}

// ORs the word with 0, atomically. If it holds this unlikely value, a waiter wakes spuriously.
static long try_writing(uintptr_t word) {
    const long operation = FUTEX_OP(FUTEX_OP_OR, 0, FUTEX_OP_CMP_EQ, 0x9e3);
    uint32_t unused = 0;
    return syscall(SYS_futex, &unused, FUTEX_WAKE_OP_PRIVATE, 0L, 0L, word, operation);
}

static bool is_accessible(const void* start, size_t size, long (*try_word)(uintptr_t)) {
    const uintptr_t end = (uintptr_t)start + size;
    if (end < size) return false;
    for (uintptr_t at = (uintptr_t)start; at < end; at = (at | (MIN_PAGE_SIZE - 1)) + 1) {
        if (try_word(at & ~(sizeof(uint32_t) - 1)) < 0 && errno == EFAULT) return false;
    }
    return true;
}

typedef char chunk __attribute__((vector_size(16), aligned(1), may_alias));

// A region fetches whole lines, which may reach past a heap block or into another thread's data.
// The sanitizers would report that, and they intercept memmove even in a library that was built
// without them. The accesses are volatile so that the compiler does not bring memmove back.
__attribute__((no_sanitize("address", "thread"))) static void move_bytes(volatile char* to,
                                                                         const volatile char* from,
                                                                         size_t size) {
    if ((uintptr_t)to - (uintptr_t)from < size) {
        while (size-- > 0) to[size] = from[size];
        return;
    }
    size_t at = 0;
    for (; size - at >= sizeof(chunk); at += sizeof(chunk)) {
        *(volatile chunk*)(to + at) = *(const volatile chunk*)(from + at);
    }
    for (; at < size; at++) to[at] = from[at];
}

int ac_copy_if_readable(void* to, const void* from, size_t size) {
    if (!is_accessible(from, size, try_reading)) return ac_fail_with(EFAULT);
    move_bytes(to, from, size);
    return 0;
}

int ac_copy_if_writable(void* to, const void* from, size_t size) {
    if (!is_accessible(to, size, try_writing)) return ac_fail_with(EFAULT);
    move_bytes(to, from, size);
    return 0;
}
