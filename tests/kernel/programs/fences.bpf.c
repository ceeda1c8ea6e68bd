// SPDX-License-Identifier: GPL-2.0 OR MIT
// Tries the bytes on both sides of each end of a one-page window, and returns a bit for each that
// is mapped. The loader would refuse the helper that can do so without a fault.
#include "bpf/anycall.h"

enum { SIZE = 4096 };

AC_INLINE int is_mapped(const __u8* place) {
    __u8 byte = 0;
    return bpf_probe_read_kernel(&byte, 1, place) == 0;
}

AC_READS_WITH()
AC_ENTRY(fences, AC_HASH) {
    struct anycall_mapping* mapping = anycall_map(ac->address, SIZE);
    if (!mapping) return -1;
    __u8* bytes = anycall_bytes(mapping, SIZE);
    int mapped = -1;
    if (bytes) {
        *(__u64*)bytes = (__u64)bytes;
        mapped = is_mapped(bytes - 1) << 3 | is_mapped(bytes) << 2 |
                 is_mapped(bytes + SIZE - 1) << 1 | is_mapped(bytes + SIZE);
    }
    anycall_unmap(mapping);
    return mapped;
}
