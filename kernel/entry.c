// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * A kernel call is the kernel's own system call, entered with made-up
 * registers, so it has the caller's credentials, limits and LSM checks.
 *
 * Each kfunc has its own copy of enter(), in which the call is a constant. That
 * leaves a few loads before the entry point, and no other function call.
 */
#include "internal.h"

#include <linux/btf.h>
#include <linux/static_call.h>
#include <linux/uaccess.h>

#include "events.h"
#include "held.h"

const struct anycall_signature anycall_signatures[] = {
#define ANYCALL_CALL ANYCALL_SIGNATURE
#include "calls.h"
};

typedef long (*entry_t)(const struct pt_regs *regs);

static long unresolved(const struct pt_regs *regs)
{
	return -EOPNOTSUPP;
}

#define ANYCALL_COPY_CALL(name, ...)
#define ANYCALL_CALL(name, ...) \
	DEFINE_STATIC_CALL(anycall_entry_##name, unresolved);
#include "calls.h"

static entry_t __init find_entry(enum anycall_call call, const char *symbol)
{
	if (call != ANYCALL_NR_fchmodat2)
		return anycall_find_function(symbol);
	return anycall_find_optional_function(symbol) ?:
	       anycall_chmod_init() ? NULL : anycall_own_fchmodat2;
}

int __init anycall_entries_init(void)
{
	entry_t entry;

#define ANYCALL_COPY_CALL(name, ...)
#define ANYCALL_OWN_CALL(name, ...) \
	static_call_update(anycall_entry_##name, anycall_own_##name);
#define ANYCALL_CALL(name, ...)							\
	do {									\
		entry = find_entry(ANYCALL_NR_##name,				\
				   ANYCALL_ENTRY_PREFIX #name);			\
		if (!entry)							\
			goto missing;						\
		static_call_update(anycall_entry_##name, entry);		\
	} while (0);
#include "calls.h"
	return 0;

missing:
	return -ENOENT;
}

long __init anycall_close_descriptor(int fd)
{
	struct pt_regs regs = {};

	anycall_set_arg0(&regs, fd);
	return static_call(anycall_entry_close)(&regs);
}

static __always_inline long dispatch(struct pt_regs *regs,
				     enum anycall_call call, const u64 *args)
{
	anycall_set_arg0(regs, args[0]);
	anycall_arg1(regs) = args[1];
	anycall_arg2(regs) = args[2];
	anycall_arg3(regs) = args[3];
	anycall_arg4(regs) = args[4];
	switch (call) {
#define ANYCALL_COPY_CALL(name, ...)
#define ANYCALL_CALL(name, ...) \
	case ANYCALL_NR_##name: return static_call(anycall_entry_##name)(regs);
#include "calls.h"
	default:
		return -EINVAL;
	}
}

static __always_inline bool is_traced(void)
{
	return trace_anycall_call_enter_enabled() || trace_anycall_call_exit_enabled();
}

/* The form of a call that the program asked for. */
enum form { PLAIN, FUSED, REGULAR, REGULAR_OR_BLOCK };

static __always_inline long try_fused(struct anycall_run *run, enum anycall_call call,
				      const u64 *args, enum form form)
{
	if (call == ANYCALL_NR_pread64 && args[0] == ANYCALL_HELD_FD && run->held)
		return anycall_held_pread(run, args[1], args[2], args[3]);
	if (call == ANYCALL_NR_read && args[0] == ANYCALL_HELD_FD && run->held)
		return anycall_held_read(run, args[1], args[2]);
	if (call == ANYCALL_NR_close && args[0] == ANYCALL_HELD_FD && run->held)
		return anycall_held_close(run);
	/* A trace shows descriptors that its reader can look up. */
	if (call == ANYCALL_NR_openat && form >= REGULAR)
		return anycall_regular_open(run, args[0], args[1], args[2],
					    form == REGULAR_OR_BLOCK, !is_traced());
	if (call == ANYCALL_NR_openat && form == FUSED && !is_traced())
		return anycall_held_open(run, args[0], args[1], args[2]);
	if (call == ANYCALL_NR_statx && form == FUSED)
		return anycall_status(run, args[0], args[1], args[2], args[3], args[4]);
	return ANYCALL_UNFUSED;
}

static __always_inline bool is_granted(const struct anycall_grant *grant,
				       enum anycall_call call, const u64 *args)
{
	const struct anycall_signature *signature = &anycall_signatures[call];

	if (!(grant->calls & BIT_ULL(call)))
		return false;
	return signature->effect != ANYCALL_OPENS ||
	       (signature->arguments[2] == ANYCALL_A_OPEN_FLAGS &&
		anycall_grant_has_open_flags(grant, args[2]));
}

static noinline long refuse_call(const struct anycall_run *run)
{
	anycall_refuse(run->program, ANYCALL_REFUSED_CALL);
	return -EPERM;
}

/*
 * A copy stands for a load or a store in code that cannot start again, so
 * neither the budget nor a new seccomp filter stops it. Its time counts like the
 * program's own, when the program next asks whether to stop.
 */
static __always_inline long copy(struct anycall_run *run, enum anycall_call call,
				 const u64 *args)
{
	bool to_caller = call == ANYCALL_NR_copy_to_caller;
	u64 to = args[0], from = args[1], size = args[2];
	unsigned long left;
	void *place;

	if (unlikely(!is_granted(&run->program->grant, call, args)))
		return refuse_call(run);
	place = anycall_window_place(run->window, to_caller ? from : to, size);
	/* A killed task's page faults fail too. */
	if (!place || fatal_signal_pending(current))
		return -EFAULT;
	left = to_caller ? copy_to_user(u64_to_user_ptr(to), place, size) :
			   copy_from_user(place, u64_to_user_ptr(from), size);
	return left ? -EFAULT : 0;
}

static __always_inline long perform(struct anycall_run *run, enum anycall_call call,
				    const u64 *args, enum form form)
{
	long result;

	run->interruption = 0;
	if (unlikely(!is_granted(&run->program->grant, call, args)))
		return refuse_call(run);
	/*
	 * Another thread can put this one under seccomp in mid-run. From then
	 * on, as after a kill or past its budget, the program may only close
	 * what it holds.
	 */
	if (call != ANYCALL_NR_close &&
	    (fatal_signal_pending(current) || anycall_caller_filtered() ||
	     (anycall_watchdog_spent(run) && !anycall_watchdog_has_grace(run))))
		return -EINTR;

	run->kernel_calls++;
	if (ANYCALL_HAS_REFUSED_ARGUMENT(call, args[1], args[3], args[4]))
		return -EINVAL;
	result = try_fused(run, call, args, form);
	if (result == ANYCALL_UNFUSED) {
		anycall_drop_trail(&run->trail);
		result = dispatch(&run->regs, call, args);
	}
	/* An open that fails puts a file too. */
	if (call == ANYCALL_NR_close || call == ANYCALL_NR_openat ||
	    call == ANYCALL_NR_openat2)
		anycall_finish_closing();
	switch (result) {
	case -EINTR:
	case -ERESTARTSYS:
	case -ERESTARTNOINTR:
	case -ERESTARTNOHAND:
	case -ERESTART_RESTARTBLOCK:
		run->interruption = result;
		return -EINTR;
	default:
		return result;
	}
}

static __always_inline long enter(enum anycall_call call, const u64 *args,
				  enum form form)
{
	struct anycall_run *run = anycall_current_run();
	long result;

	if (unlikely(!run))
		return -EPERM;

	anycall_offer_cpu();
	trace_anycall_call_enter(call, args);
	if (ANYCALL_IS_COPY(call))
		result = copy(run, call, args);
	else
		result = perform(run, call, args, form);
	if (trace_anycall_call_exit_enabled())
		anycall_trace_exit(call, args, result);
	return result;
}

#define VALUE(kind, name) name
#define ARGS(...) ((u64[ANYCALL_MAX_ARGUMENTS]) { __VA_ARGS__ })

#define ANYCALL_CALL(name, ...)							\
	__bpf_kfunc ANYCALL_PROTOTYPE(name, __VA_ARGS__)			\
	{									\
		return enter(ANYCALL_NR_##name,					\
			     ARGS(ANYCALL_EACH(VALUE, 0, __VA_ARGS__)), PLAIN);	\
	}
#include "calls.h"

__bpf_kfunc long anycall_fused_openat(int dirfd, u64 path, int flags)
{
	return enter(ANYCALL_NR_openat, ARGS(dirfd, path, flags), FUSED);
}

__bpf_kfunc long anycall_regular_openat(int dirfd, u64 path, int flags,
					int block_devices)
{
	return enter(ANYCALL_NR_openat, ARGS(dirfd, path, flags),
		     block_devices ? REGULAR_OR_BLOCK : REGULAR);
}

__bpf_kfunc long anycall_fused_statx(int dirfd, u64 path, int flags, u32 mask,
				     u64 status)
{
	return enter(ANYCALL_NR_statx, ARGS(dirfd, path, flags, mask, status), FUSED);
}
