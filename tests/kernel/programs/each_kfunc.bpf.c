// SPDX-License-Identifier: GPL-2.0 OR MIT
// Returns a bit for each kfunc that worked, or that at least reached its system call.
#include "bpf/anycall.h"

AC_READS_WITH(getpid, openat, pread64, close)
AC_ENTRY(each_kfunc, AC_HASH) {
    struct anycall_mapping* mapping = anycall_map(ac->address, 1);
    int worked = 0;
    if (mapping) {
        worked |= 1;
        anycall_unmap(mapping);
    }
    if (anycall_getpid() != -EPERM) worked |= 2;
    if (anycall_openat(AT_FDCWD, 0, O_RDONLY, 0) != -EPERM) worked |= 4;
    if (anycall_pread64(-1, 0, 0, 0) != -EPERM) worked |= 8;
    if (anycall_close(-1) != -EPERM) worked |= 16;
    if (!anycall_should_stop()) worked |= 32;
    return worked;
}
