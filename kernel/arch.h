/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Everything that depends on the processor's architecture. */
#ifndef ANYCALL_ARCH_H
#define ANYCALL_ARCH_H

#include <linux/mm.h>
#include <linux/nospec.h>
#include <linux/ptrace.h>
#include <linux/thread_info.h>

#if defined(CONFIG_X86_64)

#define ANYCALL_ENTRY_PREFIX "__x64_sys_"

/* Where a system call's entry point looks for its arguments. */
#define anycall_arg0(frame) ((frame)->di)
#define anycall_arg1(frame) ((frame)->si)
#define anycall_arg2(frame) ((frame)->dx)
#define anycall_arg3(frame) ((frame)->r10)
#define anycall_arg4(frame) ((frame)->r8)

static __always_inline void anycall_set_arg0(struct pt_regs *regs, u64 value)
{
	regs->di = value;
}

#define anycall_stop_speculation() barrier_nospec()

/* Nothing has used the address, so this spares the other CPUs a TLB flush. */
static inline void anycall_clear_ptes(unsigned long start, unsigned long end)
{
	unsigned int level;

	for (; start < end; start += PAGE_SIZE)
		set_pte(lookup_address(start, &level), __pte(0));
}

/* A function that takes fresh pages of vmap() away again. */
#define anycall_find_unmapper() anycall_clear_ptes

#elif defined(CONFIG_ARM64) && !defined(CONFIG_CPU_BIG_ENDIAN)

#define ANYCALL_ENTRY_PREFIX "__arm64_sys_"

#define anycall_arg0(frame) ((frame)->regs[0])
#define anycall_arg1(frame) ((frame)->regs[1])
#define anycall_arg2(frame) ((frame)->regs[2])
#define anycall_arg3(frame) ((frame)->regs[3])
#define anycall_arg4(frame) ((frame)->regs[4])

/* The exception's entry keeps a second copy, since x0 also takes the result. */
static __always_inline void anycall_set_arg0(struct pt_regs *regs, u64 value)
{
	regs->regs[0] = value;
	regs->orig_x0 = value;
}

/* barrier_nospec() is empty here. */
static __always_inline void anycall_stop_speculation(void)
{
#ifdef spec_bar
	spec_bar();
#else
	dsb(nsh);
	isb();
#endif
}

/* The kernel exports nothing that reaches its own page tables. */
#define anycall_find_unmapper() anycall_find_function("vunmap_range")

#else
#error "anycall runs on x86-64 and little-endian arm64 only"
#endif

#endif /* ANYCALL_ARCH_H */
