// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The scheduler compacts concurrency IDs in task work: 6.4 to 6.18. */
#include <linux/sched.h>

size_t probe = offsetof(struct task_struct, cid_work);
