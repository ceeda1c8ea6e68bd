// SPDX-License-Identifier: GPL-2.0 OR MIT
// A region's way to the caller's memory. Before a load or a store through a pointer of unknown
// origin, a step asks for the offset in the window at which to make it.
//
// Loads go through a cache. Stores gather in a buffer while they are adjacent, so that no byte is
// written that the function did not write. Both are emptied before each kernel call, which is as
// often as other threads and the kernel can expect to be heard.
//
// These are global functions, which the verifier checks once and not at each call.
#pragma once

#include "bpf/portable.h"
#include "bpf/region.h"
#include "kernel/kfuncs.h"

// The loader refuses a program that so much as contains an undeclared call.
#define AC_REGION_MAKES(name) ((AC_REGION_CALLS >> ANYCALL_NR_##name & 1) != 0)
#define AC_IN_CACHE(field) __builtin_offsetof(struct ac_region_head, cache.field)

// After a fault the step goes on with scratch memory, to no effect, and the run then ends.
AC_INLINE long ac_fault(struct ac_region_cache* cache, __u64 address) {
    if (!cache->has_faulted) cache->fault_address = address;
    cache->has_faulted = true;
    return AC_IN_CACHE(scratch);
}

AC_INLINE bool ac_fetch(const struct ac_region_head* head, __u64 offset, __u64 from, __u64 size) {
    return AC_REGION_MAKES(copy_from_caller) &&
           anycall_copy_from_caller(head->address + offset, from, size) == 0;
}

AC_INLINE void ac_flush(struct ac_region_head* head) {
    struct ac_region_cache* cache = &head->cache;
    const __u64 first = cache->write_address;
    const __u64 size = cache->write_size;
    if (!AC_REGION_MAKES(copy_to_caller) || size == 0 || cache->has_faulted) return;
    if (anycall_copy_to_caller(first, head->address + AC_IN_CACHE(write_bytes), size) != 0) {
        ac_fault(cache, first);
        return;
    }
    cache->write_size = 0;
    cache->valid_lines &= ~(1ULL << first / AC_LINE_SIZE % AC_LINE_COUNT |
                            1ULL << (first + size - 1) / AC_LINE_SIZE % AC_LINE_COUNT);
}

// Makes the region and the caller's memory agree.
__noinline long ac_region_sync(struct ac_region_head* head) {
    if (!head) return 0;
    ac_flush(head);
    head->cache.valid_lines = 0;
    return 0;
}

// Reads only these bytes, and reads them now.
__noinline long ac_region_load_volatile(struct ac_region_head* head, __u64 address, __u64 size) {
    if (!head) return 0;
    if (address - head->address < AC_REGION_SIZE) return (long)(address - head->address);
    ac_flush(head);
    if (!ac_fetch(head, AC_IN_CACHE(scratch), address, size)) ac_fault(&head->cache, address);
    return AC_IN_CACHE(scratch);
}

__noinline long ac_region_load(struct ac_region_head* head, __u64 address, __u64 size) {
    if (!head) return 0;
    if (address - head->address < AC_REGION_SIZE) return (long)(address - head->address);
    struct ac_region_cache* cache = &head->cache;

    const __u64 in_buffer = address - cache->write_address;
    if (in_buffer + size - 1 < cache->write_size + size - 1) {
        if (in_buffer < cache->write_size && in_buffer + size <= cache->write_size) {
            return (long)(AC_IN_CACHE(write_bytes) + in_buffer);
        }
        ac_flush(head);
    }

    const __u64 in_line = address % AC_LINE_SIZE;
    if (in_line + size > AC_LINE_SIZE) return ac_region_load_volatile(head, address, size);
    const __u64 index = ac_index(address / AC_LINE_SIZE, AC_LINE_COUNT);
    const __u64 line = AC_IN_CACHE(lines) + index * AC_LINE_SIZE;
    if (!(cache->valid_lines >> index & 1) || cache->line_addresses[index] != address - in_line) {
        if (!ac_fetch(head, line, address - in_line, AC_LINE_SIZE)) return ac_fault(cache, address);
        cache->line_addresses[index] = address - in_line;
        cache->valid_lines |= 1ULL << index;
    }
    return (long)(line + in_line);
}

__noinline long ac_region_store(struct ac_region_head* head, __u64 address, __u64 size) {
    if (!head) return 0;
    if (address - head->address < AC_REGION_SIZE) return (long)(address - head->address);
    struct ac_region_cache* cache = &head->cache;

    __u64 in_buffer = address - cache->write_address;
    const bool fits = in_buffer <= cache->write_size && in_buffer + size <= AC_LINE_SIZE;
    if (!fits) ac_flush(head);
    if (cache->has_faulted) return AC_IN_CACHE(scratch);
    if (!fits) {
        cache->write_address = address;
        in_buffer = 0;
    }
    if (in_buffer + size > cache->write_size) cache->write_size = in_buffer + size;
    return (long)(AC_IN_CACHE(write_bytes) + in_buffer);
}
