/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The kernel calls, by the name of their system call. Define ANYCALL_CALL, then
 * include this. Each also has a kfunc in kfuncs.h and kfuncs.c, and a wrapper
 * in bpf/calls.h.
 */
ANYCALL_CALL(close)
ANYCALL_CALL(getpid)
ANYCALL_CALL(openat)
ANYCALL_CALL(pread64)
#undef ANYCALL_CALL
