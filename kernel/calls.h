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
ANYCALL_CALL(copy_file_range)
ANYCALL_CALL(fchmod)
ANYCALL_CALL(fchmodat2)
ANYCALL_CALL(fchown)
ANYCALL_CALL(fchownat)
ANYCALL_CALL(fsetxattr)
ANYCALL_CALL(ftruncate)
ANYCALL_CALL(getdents64)
ANYCALL_CALL(getpid)
ANYCALL_OWN_CALL(getxattrat)
ANYCALL_CALL(linkat)
ANYCALL_OWN_CALL(listxattrat)
ANYCALL_CALL(mkdirat)
ANYCALL_CALL(mknodat)
ANYCALL_CALL(openat)
ANYCALL_CALL(openat2)
ANYCALL_CALL(pread64)
ANYCALL_CALL(pwrite64)
ANYCALL_CALL(readlinkat)
ANYCALL_CALL(sendfile64)
ANYCALL_CALL(statx)
ANYCALL_CALL(symlinkat)
ANYCALL_CALL(unlinkat)
ANYCALL_CALL(utimensat)

#undef ANYCALL_CALL
#undef ANYCALL_OWN_CALL
