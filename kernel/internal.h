/* SPDX-License-Identifier: GPL-2.0 OR MIT */
#ifndef ANYCALL_INTERNAL_H
#define ANYCALL_INTERNAL_H

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/bpf.h>
#include <linux/kref.h>
#include <linux/types.h>

#include "compat.h"
#include "kfuncs.h"
#include "uapi.h"

/* window.c: user memory that stays pinned and mapped from run to run. */

struct anycall_space;

struct anycall_window {
	struct kref ref;
	struct mm_struct *mm;
	struct page **pages;
	void *bytes;
	unsigned long charged;	/* pages, in mm->pinned_vm */
	u64 address;
	u32 size;
};

struct anycall_space *anycall_space_create(void);
void anycall_space_destroy(struct anycall_space *space);
int anycall_window_pin(struct anycall_space *space, struct anycall_pin *pin);
int anycall_window_unpin(struct anycall_space *space, u32 id);
struct anycall_window *anycall_window_get(struct anycall_space *space, u32 id);
void anycall_window_put(struct anycall_window *window);
void anycall_window_totals(struct anycall_info *info);

/* program.c: the table that root fills and everyone runs from. */

int anycall_program_register(const struct anycall_register *args);
int anycall_program_unregister(const struct anycall_program_id *id);
int anycall_program_list(struct anycall_list *args);
struct bpf_prog *anycall_program_get(const struct anycall_program_id *id);
u32 anycall_program_count(void);
void anycall_programs_exit(void);

/* run.c: one program at work for one task. */

#define ANYCALL_MAX_MAPPINGS 4

struct anycall_run {
	struct hlist_node node;
	struct task_struct *task;
	struct anycall_window *window;
	u64 kernel_calls;
	struct anycall_mapping mappings[ANYCALL_MAX_MAPPINGS];
	struct rcu_head rcu;
};

u32 anycall_caller_flags(void);
bool anycall_caller_refused(void);
int anycall_run_program(struct anycall_space *space,
			struct anycall_run_args *args);
struct anycall_run *anycall_current_run(void);
u32 anycall_run_count(void);

/* entry.c: the kernel's own system-call entry points. */

enum anycall_call {
#define ANYCALL_CALL(name) ANYCALL_NR_##name,
#include "calls.h"
};

int anycall_entries_init(void);
long anycall_enter(enum anycall_call call, u64 a, u64 b, u64 c, u64 d, u64 e);

/* xattr.c: entry points that 6.12 lacks. */

long anycall_own_getxattrat(const struct pt_regs *regs);
long anycall_own_listxattrat(const struct pt_regs *regs);

/* kfuncs.c: what programs can call. */

int anycall_kfuncs_init(void);

#endif /* ANYCALL_INTERNAL_H */
