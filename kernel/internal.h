/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef ANYCALL_INTERNAL_H
#define ANYCALL_INTERNAL_H

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/audit.h>
#include <linux/bpf.h>
#include <linux/hash.h>
#include <linux/jump_label.h>
#include <linux/kref.h>
#include <linux/sched/signal.h>
#include <linux/string.h>
#include <linux/types.h>

#include "arch.h"
#include "compat.h"
#include "kfuncs.h"
#include "uapi.h"

/* grant.c: what a program may do, and for whom. */

int anycall_grant_accept(struct anycall_grant *grant);
bool anycall_grant_has_caller(const struct anycall_grant *grant);
bool anycall_grant_has_open_flags(const struct anycall_grant *grant, u64 flags);

/* ledger.c: counts and pins by program name, which outlast a reload. */

struct anycall_account;
struct anycall_program;
struct anycall_window;

struct anycall_ledger {
	struct list_head node;
	char name[ANYCALL_NAME_SIZE];
	atomic64_t runs;
	atomic64_t kernel_calls;
	atomic64_t refusals;
	atomic64_t budget_stops;
	struct list_head accounts;
};

enum anycall_refusal {
	ANYCALL_REFUSED_BUDGET,
	ANYCALL_REFUSED_CALL,
	ANYCALL_REFUSED_PIN,
	ANYCALL_REFUSED_SANDBOX,
	ANYCALL_REFUSED_USER,
};

struct anycall_ledger *anycall_ledger_for(const char *name);
int anycall_ledger_read(struct anycall_stats *stats);
void anycall_refuse(const struct anycall_program *program,
		    enum anycall_refusal reason);
int anycall_ledger_charge(struct anycall_window *window,
			  const struct anycall_program *program,
			  unsigned long more);
void anycall_ledger_uncharge(struct anycall_window *window);
void anycall_ledgers_exit(void);

/* window.c: user memory that stays pinned and mapped from run to run. */

struct anycall_window {
	struct kref ref;
	struct mm_struct *mm;
	struct page **pages;	/* the fence's, and then the window's */
	void *bytes;
	unsigned long pinned;	/* pages; all of them, once there are bytes */
	unsigned long charged;	/* pages, in mm->pinned_vm and in the account */
	struct anycall_account *account;
	u64 address;
	u32 size;
};

int anycall_windows_init(void);
struct anycall_window *anycall_window_create(u64 address, u32 size,
					     const struct anycall_program *program);
void anycall_window_put(struct anycall_window *window);
void anycall_window_totals(struct anycall_info *info);

/* The kernel's address for SIZE bytes of the caller's, if they are all inside. */
static inline void *anycall_window_place(const struct anycall_window *window,
					 u64 address, u64 size)
{
	u64 offset = address - window->address;

	if (offset > window->size || size > window->size - offset)
		return NULL;
	/* The caller chose these numbers: do not guess past that check. */
	anycall_stop_speculation();
	return window->bytes + offset;
}

/* space.c: the windows of one open device. */

struct anycall_space;

struct anycall_space *anycall_space_create(void);
void anycall_space_destroy(struct anycall_space *space);
int anycall_space_pin(struct anycall_space *space, struct anycall_pin *pin,
		      const struct anycall_program *program);
int anycall_space_unpin(struct anycall_space *space, u32 id);
struct anycall_window *anycall_space_window(struct anycall_space *space, u32 id);

/* program.c: the table that root fills and everyone runs from. */

/* Never changes once it is in the table, so a run sees one grant throughout. */
struct anycall_program {
	struct list_head node;
	struct kref ref;
	struct anycall_program_id id;
	struct bpf_prog *prog;
	struct anycall_ledger *ledger;
	struct anycall_grant grant;
};

int anycall_program_install(const struct anycall_install *args);
int anycall_program_list(struct anycall_list *args);
struct anycall_program *anycall_program_get(const struct anycall_program_id *id);
void anycall_program_put(struct anycall_program *program);
u32 anycall_program_count(void);
void anycall_programs_exit(void);

/* run.c: one program at work for one task. */

#define ANYCALL_MAX_MAPPINGS 4

struct anycall_watchdog {
	u64 deadline;		/* in the task's CPU time */
	u32 grace;		/* calls */
	bool advanced;		/* the program has finished an item */
	bool stopped;		/* it was told that the budget is spent */
	bool cut_off;		/* it was denied a call for that reason */
};

#define ANYCALL_TRAIL_LENGTH 16

/* See lookup.h. Unless it is empty, it holds the mount and each directory. */
struct anycall_trail {
	struct vfsmount *mount;
	u32 length;
	struct dentry *directories[ANYCALL_TRAIL_LENGTH];	/* from where a path starts */
};

struct anycall_run {
	struct hlist_node node;
	struct task_struct *task;
	const struct anycall_program *program;
	struct anycall_window *window;
	u64 kernel_calls;
	int interruption;	/* the last call's -EINTR or -ERESTART*, or 0 */
	unsigned long started;	/* jiffies */
	struct anycall_watchdog watchdog;
	struct anycall_mapping mappings[ANYCALL_MAX_MAPPINGS];
	struct pt_regs regs;	/* all zero but a call's arguments */
	struct file *held;
	struct anycall_trail trail;
	char *name;		/* room for NAME_MAX bytes and a NUL */
};

/* The runs of the tasks that have one hash. Nearly always there is just one. */
struct anycall_bucket {
	struct task_struct *task;
	struct anycall_run *run;	/* only that task looks at it */
	spinlock_t lock;		/* the others */
	struct hlist_head others;
};

#define ANYCALL_BUCKET_BITS 8

extern struct anycall_bucket anycall_buckets[1 << ANYCALL_BUCKET_BITS];

void anycall_runs_init(void);
int anycall_run_program(struct anycall_space *space,
			struct anycall_run_args *args, int *interruption);
struct anycall_run *anycall_other_run(struct anycall_bucket *bucket);
u32 anycall_run_count(void);

static __always_inline struct anycall_bucket *anycall_current_bucket(void)
{
	return &anycall_buckets[hash_ptr(current, ANYCALL_BUCKET_BITS)];
}

static __always_inline struct anycall_run *anycall_current_run(void)
{
	struct anycall_bucket *bucket = anycall_current_bucket();

	if (likely(READ_ONCE(bucket->task) == current))
		return bucket->run;
	return anycall_other_run(bucket);
}

/*
 * Copies a string to run->name, where other threads cannot change it, and returns
 * its length. Fails unless it is short and ends inside the window.
 */
static __always_inline long anycall_fetch_name(struct anycall_run *run, u64 address)
{
	const struct anycall_window *window = run->window;
	const char *text = anycall_window_place(window, address, 1);
	u64 room = window->address + window->size - address;

	if (!text)
		return -EFAULT;
	return sized_strscpy(run->name, text, min_t(u64, room, NAME_MAX + 1));
}

/* cond_resched() alone is a call, and RCU sets this flag too if it must. */
static __always_inline void anycall_offer_cpu(void)
{
	might_sleep_if(IS_ENABLED(CONFIG_DEBUG_ATOMIC_SLEEP));
	if (need_resched())
		cond_resched();
}

/* caller.c: what the system-call entry and exit paths would do for the task. */

u32 anycall_caller_flags(void);
/* Returns false if something is left that needs the return to user space. */
bool anycall_caller_catch_up(const struct anycall_run *run);

/* A filter could forbid the very next call. */
static __always_inline bool anycall_caller_filtered(void)
{
	return anycall_entry_work() & (ANYCALL_WORK_SECCOMP | ANYCALL_WORK_DISPATCH);
}

/* Between items. Returns false if the run must end. */
static __always_inline bool anycall_caller_resume(const struct anycall_run *run)
{
	if (signal_pending(current) || anycall_caller_filtered())
		return false;
	return (!READ_ONCE(current->task_works) && !audit_enabled) ||
	       anycall_caller_catch_up(run);
}

/* watchdog.c: a run's budget. */

void anycall_watchdog_start(struct anycall_run *run);
bool anycall_watchdog_has_grace(struct anycall_run *run);
int anycall_watchdog_finish(const struct anycall_run *run);

/* As of the last tick, which is close enough and costs one load. */
static __always_inline u64 anycall_cpu_time(void)
{
	return READ_ONCE(current->se.sum_exec_runtime);
}

static __always_inline bool anycall_watchdog_spent(const struct anycall_run *run)
{
	return unlikely(run->kernel_calls >= run->program->grant.max_calls ||
			anycall_cpu_time() >= run->watchdog.deadline);
}

/* Between items. */
static __always_inline bool anycall_watchdog_stops(struct anycall_run *run)
{
	struct anycall_watchdog *watchdog = &run->watchdog;

	if (!watchdog->cut_off)
		watchdog->advanced = true;
	watchdog->stopped = anycall_watchdog_spent(run);
	return watchdog->stopped;
}

/* entry.c: the kernel calls' kfuncs, and the kernel's own entry points. */

extern const struct anycall_signature anycall_signatures[ANYCALL_CALL_COUNT];

int anycall_entries_init(void);
long anycall_close_descriptor(int fd);

/* symbols.c: functions that are not exported. The first logs a failure. */

void *anycall_find_function(const char *symbol);
void *anycall_find_optional_function(const char *symbol);

/* closing.c: kernels whose close() leaves work for later. */

DECLARE_STATIC_KEY_FALSE(anycall_close_is_deferred);

int anycall_closing_init(void);
void anycall_run_task_work(void);

static __always_inline void anycall_finish_closing(void)
{
	if (static_branch_unlikely(&anycall_close_is_deferred) &&
	    READ_ONCE(current->task_works))
		anycall_run_task_work();
}

/* chmod.c: for kernels without fchmodat2(). */

int anycall_chmod_init(void);
long anycall_own_fchmodat2(const struct pt_regs *regs);

/* held.h and status.c: the fused calls. */

/* Not a result: the system call must do it. */
#define ANYCALL_UNFUSED LONG_MIN

long anycall_status(struct anycall_run *run, int dirfd, u64 name, int flags,
		    u32 mask, u64 buffer);

/* events.c: the tracepoints. */

void anycall_trace_exit(enum anycall_call call, const u64 *args, long result);

/* xattr.c: entry points that Linux has only from 6.13. */

#define ANYCALL_CALL(name, ...)
#define ANYCALL_OWN_CALL(name, ...) \
	long anycall_own_##name(const struct pt_regs *regs);
#include "calls.h"

/* kfuncs.c: what programs can call. */

int anycall_kfuncs_init(void);

#endif /* ANYCALL_INTERNAL_H */
