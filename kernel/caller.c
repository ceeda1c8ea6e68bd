// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Kernel calls skip the system-call entry and exit paths. So no run starts for a
 * task that is watched there, and a run does the work that waits there, or ends.
 */
#include "internal.h"

#include <linux/jiffies.h>

u32 anycall_caller_flags(void)
{
	u32 flags = 0;

	if (anycall_entry_work() & ANYCALL_WORK_SECCOMP)
		flags |= ANYCALL_CALLER_SECCOMP;
	if (anycall_entry_work() & ANYCALL_WORK_DISPATCH)
		flags |= ANYCALL_CALLER_DISPATCH;
	/*
	 * Audit that is on without rules leaves a dummy context. Once it has
	 * been turned off again, new tasks get one that nothing marks as such.
	 */
	if (audit_enabled && !audit_dummy_context())
		flags |= ANYCALL_CALLER_AUDITED;
	if (READ_ONCE(current->ptrace))
		flags |= ANYCALL_CALLER_TRACED;
	return flags;
}

/*
 * Such as the last fput() of an overlay's real file, which no limit counts, or a
 * CPU timer. The scheduler's own chores come many times a second, and can wait.
 * Others may cancel and free their work, so this looks inside none but those.
 */
static bool has_task_work(void)
{
	const struct callback_head *work = READ_ONCE(current->task_works);

	while (work && anycall_is_scheduler_work(work))
		work = READ_ONCE(work->next);
	return work;
}

/*
 * Only the entry path can tell whether audit has rules now, so go by there once
 * a second. A context also stops being a dummy when a record is logged, as by an
 * LSM. That must not fail a call, or the item would start again for ever.
 */
static bool audit_wants_a_look(const struct anycall_run *run)
{
	return audit_enabled && audit_context() &&
	       (!audit_dummy_context() || time_after(jiffies, run->started + HZ));
}

/*
 * Between items a run holds no lock, so it can do the task's work as io_uring does
 * while it waits. That work may send a signal.
 */
bool anycall_caller_catch_up(const struct anycall_run *run)
{
	if (has_task_work())
		anycall_run_task_work();
	return !signal_pending(current) && !has_task_work() && !audit_wants_a_look(run);
}
