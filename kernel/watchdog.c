// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * A run has a budget of kernel calls and of CPU time. Once either is spent, the
 * program is told to stop when it next asks, and from then on may only close.
 *
 * Until it asks, it has a few calls of grace. An interrupted item starts again,
 * so without them a small budget would never see one finished. Time asleep does
 * not count: it costs nobody anything, and a signal ends it as in a system call.
 */
#include "internal.h"

void anycall_watchdog_start(struct anycall_run *run)
{
	u64 time = (u64)run->program->grant.max_time_ms * NSEC_PER_MSEC;

	run->watchdog.deadline = anycall_cpu_time() + time;
	run->watchdog.grace = ANYCALL_GRACE_CALLS;
}

/* Before each kernel call but close, once the budget is spent. */
bool anycall_watchdog_has_grace(struct anycall_run *run)
{
	struct anycall_watchdog *watchdog = &run->watchdog;

	if (watchdog->grace && !watchdog->stopped) {
		watchdog->grace--;
		return true;
	}
	if (!watchdog->cut_off)
		anycall_refuse(run->program, ANYCALL_REFUSED_BUDGET);
	watchdog->cut_off = true;
	return false;
}

/* Fails if resuming would only meet the same item with the same budget. */
int anycall_watchdog_finish(const struct anycall_run *run)
{
	const struct anycall_watchdog *watchdog = &run->watchdog;

	if (watchdog->stopped || watchdog->cut_off)
		atomic64_inc(&run->program->ledger->budget_stops);
	return watchdog->cut_off && !watchdog->advanced ? -ETIME : 0;
}
