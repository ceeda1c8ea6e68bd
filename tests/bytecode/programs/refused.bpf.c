// SPDX-License-Identifier: GPL-2.0 OR MIT
// One fault for each macro, which loading must find.
#include "bpf/anycall.h"

extern int strcmp(const char* one, const char* other);
long counter;

AC_INLINE int step(struct ac_run* run, long* window) {
    (void)run;
#if defined(undeclared)
    *window = ac_getpid(run);  // undeclared
#elif defined(unresolved)
    *window = strcmp((char*)window, (char*)window + 1);  // unresolved
#elif defined(variable)
    *window = counter;  // variable
#else
    *window = (long)bpf_ktime_get_ns();  // helper
#endif
    return AC_DONE;
}

AC_READS_WITH(close)
AC_PROGRAM(refused, long, step)
