// SPDX-License-Identifier: GPL-2.0 OR MIT
// A directory's entries, as getdents64 writes them.
#pragma once

#include "bpf/portable.h"

enum {
    AC_SHORTEST_RECORD = 24,
    AC_LONGEST_RECORD = 4120,  // FUSE allows names of 4,095 bytes
};

struct ac_record {
    __u64 ino;
    __s64 offset;
    __u16 length;
    __u8 type;
    char name[5];  // and onwards, to a NUL
};

// SIZE is a power of two, and a record's slack follows it.
AC_INLINE struct ac_record* ac_record_at(char* records, __u64 offset, __u64 size) {
    return (struct ac_record*)&records[ac_index(offset, size) & ~7ULL];
}

AC_INLINE bool ac_is_dot_or_dotdot(const char* name) {
    return name[0] == '.' && (name[1] == 0 || (name[1] == '.' && name[2] == 0));
}
