// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Before 6.6, close() leaves the last fput() for the way back to user space,
 * and __fput_sync() is a BUG() in any task but a kernel thread. One commit
 * changed both and no header, so this watches what close() does.
 *
 * Where it defers, a close takes the plain fput(), and then runs the task's work
 * as the return to user space would. Otherwise every close would end its run.
 * io_uring does the same inside its system calls; a run holds no lock.
 */
#include "internal.h"

#include <linux/fcntl.h>
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/static_call.h>
#include <linux/task_work.h>

DEFINE_STATIC_KEY_FALSE(anycall_close_is_deferred);
DEFINE_STATIC_CALL_NULL(anycall_task_work_run, task_work_run);

void anycall_run_task_work(void)
{
	static_call_cond(anycall_task_work_run)();
}

enum verdict { AT_ONCE, DEFERRED, UNCLEAR };

static enum verdict __init watch_a_close(void)
{
	unsigned long before, after;
	struct file *file;
	int fd;

	fd = get_unused_fd_flags(O_CLOEXEC);
	if (fd < 0)
		return UNCLEAR;
	file = filp_open("/", O_PATH, 0);
	if (IS_ERR(file)) {
		put_unused_fd(fd);
		return UNCLEAR;
	}
	before = (unsigned long)READ_ONCE(current->task_works);
	fd_install(fd, file);
	if (anycall_close_descriptor(fd))
		return UNCLEAR;
	after = (unsigned long)READ_ONCE(current->task_works);
	if (after == before)
		return AT_ONCE;
	/* The scheduler may have queued work of its own meanwhile. */
	return after - (unsigned long)file < sizeof(*file) ? DEFERRED : UNCLEAR;
}

/* A reader of /proc could hold one file for a moment, and so hide its fput(). */
static bool __init surely_closes_at_once(void)
{
	int tries, times = 0;

	for (tries = 0; tries < 16; tries++) {
		enum verdict verdict = watch_a_close();

		if (verdict == DEFERRED)
			return false;
		times += verdict == AT_ONCE;
	}
	return times >= 8;
}

int __init anycall_closing_init(void)
{
	void *function = anycall_find_function("task_work_run");

	if (!function)
		return -ENOENT;
	static_call_update(anycall_task_work_run, (void (*)(void))function);
	if (!surely_closes_at_once())
		static_branch_enable(&anycall_close_is_deferred);
	return 0;
}
