// Private to the project: the words that name a mode, for the tools and the library alike.
#pragma once

#include <string.h>

#include "libanycall/job.h"

struct ac_mode_name {
    const char* name;
    enum ac_mode in_library;
};

// In the order of the tools' ac::Mode.
static const struct ac_mode_name ac_mode_names[] = {
    {"auto", AC_AUTO},  {"anycall", AC_KERNEL}, {"uring", AC_AUTO},       {"burst", AC_NATIVE},
    {"sys", AC_NATIVE}, {"libc", AC_NATIVE},    {"bytecode", AC_BYTECODE}};

// Its place in that table, or -1.
static inline int ac_find_mode(const char* name) {
    if (strcmp(name, "sys-burst") == 0) name = "burst";
    for (size_t index = 0; index < sizeof ac_mode_names / sizeof *ac_mode_names; index++) {
        if (strcmp(name, ac_mode_names[index].name) == 0) return (int)index;
    }
    return -1;
}
