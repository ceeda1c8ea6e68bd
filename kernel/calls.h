/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The kernel calls, by the name of their system call. Define ANYCALL_CALL, then
 * include this. Each also has a kfunc in kfuncs.h and kfuncs.c, and a wrapper
 * in bpf/calls.h.
 *
 * An ANYCALL_OWN_CALL has no entry point in 6.12, so the module brings one.
 */
#ifndef ANYCALL_OWN_CALL
#define ANYCALL_OWN_CALL(name) ANYCALL_CALL(name)
#endif

ANYCALL_CALL(close)
ANYCALL_CALL(getdents64)
ANYCALL_CALL(getpid)
ANYCALL_OWN_CALL(getxattrat)
ANYCALL_OWN_CALL(listxattrat)
ANYCALL_CALL(openat)
ANYCALL_CALL(pread64)
ANYCALL_CALL(readlinkat)
ANYCALL_CALL(statx)

#undef ANYCALL_CALL
#undef ANYCALL_OWN_CALL
