// SPDX-License-Identifier: GPL-2.0 OR MIT
// Writes to its window. As it stands it is valid; each macro puts in one fault.
#include "bpf/anycall.h"

enum { SIZE = 64 };

AC_READS_WITH()
AC_ENTRY(mapping, AC_HASH) {
    struct anycall_mapping* mapping = anycall_map(ac->address, SIZE);
    if (!mapping) return AC_NO_WINDOW;
#ifdef forged_mapping
    struct anycall_mapping forged = {.size = SIZE};
    volatile __u8* bytes = anycall_bytes(&forged, SIZE);
#else
    volatile __u8* bytes = anycall_bytes(mapping, SIZE);
#endif

#if defined(missing_null_check)
    bytes[SIZE - 1] = 1;
#elif defined(out_of_bounds)
    if (bytes) bytes[SIZE] = 1;
#elif defined(bare_user_pointer)
    if (bytes) ((volatile __u8*)ac->address)[SIZE - 1] = 1;
#else
    if (bytes) bytes[SIZE - 1] = 1;
#endif

#ifndef missing_unmap
    anycall_unmap(mapping);
#endif
#ifdef use_after_unmap
    if (bytes) bytes[SIZE - 1] = 1;
#endif
    return AC_DONE;
}
