// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * A kernel call is the kernel's own system call, entered with made-up
 * registers, so it has the caller's credentials, limits and LSM checks.
 *
 * The entry points are not exported; a kprobe finds them. They are reached by
 * static calls, which are direct: no retpoline, and nothing for IBT to fault.
 */
#include "internal.h"

#include <linux/kallsyms.h>
#include <linux/kprobes.h>
#include <linux/sched/signal.h>
#include <linux/static_call.h>

#include "events.h"

const struct anycall_signature anycall_signatures[] = {
#define ANYCALL_CALL ANYCALL_SIGNATURE
#include "calls.h"
};

typedef long (*entry_t)(const struct pt_regs *regs);

static long unresolved(const struct pt_regs *regs)
{
	return -EOPNOTSUPP;
}

#define ANYCALL_CALL(name, ...) \
	DEFINE_STATIC_CALL(anycall_entry_##name, unresolved);
#include "calls.h"

static entry_t __init find_entry(const char *symbol)
{
	struct kprobe probe = {
		.symbol_name = symbol,
		.flags = KPROBE_FLAG_DISABLED,
	};
	char text[KSYM_SYMBOL_LEN];
	unsigned long address, offset;
	const char *plus;
	int err;

	err = register_kprobe(&probe);
	if (err) {
		pr_err("cannot find %s: error %d\n", symbol, err);
		return NULL;
	}
	address = (unsigned long)probe.addr;
	unregister_kprobe(&probe);

	/* The probe sits past the function's ENDBR, if it has one. */
	sprint_symbol(text, address);
	plus = strchr(text, '+');
	if (!plus || sscanf(plus, "+%lx/", &offset) != 1) {
		pr_err("cannot find the start of %s\n", symbol);
		return NULL;
	}
	return (entry_t)(address - offset);
}

int __init anycall_entries_init(void)
{
	entry_t entry;

#define ANYCALL_OWN_CALL(name, ...) \
	static_call_update(anycall_entry_##name, anycall_own_##name);
#define ANYCALL_CALL(name, ...)					\
	do {							\
		entry = find_entry("__x64_sys_" #name);		\
		if (!entry)					\
			goto missing;				\
		static_call_update(anycall_entry_##name, entry); \
	} while (0);
#include "calls.h"
	return 0;

missing:
	return -ENOENT;
}

static long dispatch(enum anycall_call call, const struct pt_regs *regs)
{
	switch (call) {
#define ANYCALL_CALL(name, ...) \
	case ANYCALL_NR_##name: return static_call(anycall_entry_##name)(regs);
#include "calls.h"
	default:
		return -EINVAL;
	}
}

static long perform(struct anycall_run *run, enum anycall_call call,
		    const u64 *args)
{
	struct pt_regs regs = {
		.di = args[0], .si = args[1], .dx = args[2],
		.r10 = args[3], .r8 = args[4],
	};
	long result;

	if (!anycall_grant_has_call(&run->program->grant, call, args)) {
		anycall_refuse(run->program, ANYCALL_REFUSED_CALL);
		return -EPERM;
	}
	/*
	 * Another thread can put this one under seccomp in mid-run. From then
	 * on, as after a kill or past its budget, the program may only close
	 * what it holds.
	 */
	if (call != ANYCALL_NR_close &&
	    (fatal_signal_pending(current) || anycall_caller_filtered() ||
	     !anycall_watchdog_allows(run)))
		return -EINTR;

	run->kernel_calls++;
	result = dispatch(call, &regs);
	switch (result) {
	case -ERESTARTSYS:
	case -ERESTARTNOINTR:
	case -ERESTARTNOHAND:
	case -ERESTART_RESTARTBLOCK:
		return -EINTR;
	default:
		return result;
	}
}

long anycall_enter(enum anycall_call call, const u64 *args)
{
	struct anycall_run *run = anycall_current_run();
	long result;

	if (!run)
		return -EPERM;

	cond_resched();
	trace_anycall_call_enter(call, args);
	result = perform(run, call, args);
	if (trace_anycall_call_exit_enabled())
		anycall_trace_exit(call, args, result);
	return result;
}
