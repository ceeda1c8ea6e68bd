// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * A run: one registered program at work on one window, inside one ioctl.
 *
 * A kfunc has five arguments at most and some calls need all five, so kfuncs
 * find their run in a table keyed by the task. current->bpf_ctx would be the
 * obvious place, but while it is set, socket code skips locks and checks.
 */
#include "internal.h"

#include <linux/filter.h>
#include <linux/hashtable.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include "events.h"

static DEFINE_HASHTABLE(runs, 8);
static DEFINE_SPINLOCK(runs_lock);	/* writers of runs and run_count */
static u32 run_count;

/* Only its own task ends a run, so the result outlives the RCU section. */
struct anycall_run *anycall_current_run(void)
{
	struct anycall_run *run;

	guard(rcu)();
	hash_for_each_possible_rcu(runs, run, node, (unsigned long)current) {
		if (run->task == current)
			return run;
	}
	return NULL;
}

u32 anycall_run_count(void)
{
	return READ_ONCE(run_count);
}

static int execute(const struct anycall_program *program,
		   struct anycall_window *window, struct anycall_run_args *args)
{
	const struct bpf_prog *prog = program->prog;
	/* The program can write this, so nothing reads it afterwards. */
	struct anycall_context context = {
		.address = window->address,
		.size = window->size,
	};
	struct anycall_run *run = kzalloc(sizeof(*run), GFP_KERNEL);
	int err;

	if (!run)
		return -ENOMEM;
	run->task = current;
	run->program = program;
	run->window = window;
	run->started = jiffies;
	anycall_watchdog_start(run);
	trace_anycall_run_start(program->id.name, window->address, window->size);

	spin_lock(&runs_lock);
	hash_add_rcu(runs, &run->node, (unsigned long)current);
	WRITE_ONCE(run_count, run_count + 1);
	spin_unlock(&runs_lock);

	/*
	 * Not bpf_prog_run_pin_on_cpu(): a run can sleep for ever, and must not
	 * hold up RCU or CPU offlining. The program needs neither, because its
	 * only maps are constants and its only helper is bpf_loop().
	 */
	args->result = prog->bpf_func(&context, prog->insnsi);
	args->kernel_calls = run->kernel_calls;

	spin_lock(&runs_lock);
	hash_del_rcu(&run->node);
	WRITE_ONCE(run_count, run_count - 1);
	spin_unlock(&runs_lock);

	err = anycall_watchdog_finish(run);
	atomic64_inc(&program->ledger->runs);
	atomic64_add(run->kernel_calls, &program->ledger->kernel_calls);
	trace_anycall_run_end(program->id.name, args->result, run->kernel_calls);
	kfree_rcu(run, rcu);
	return err;
}

static int refuse_sandbox(const struct anycall_program_id *id)
{
	struct anycall_program *program = anycall_program_get(id);

	if (!IS_ERR(program)) {
		anycall_refuse(program, ANYCALL_REFUSED_SANDBOX);
		anycall_program_put(program);
	}
	return -EPERM;
}

int anycall_run_program(struct anycall_space *space,
			struct anycall_run_args *args)
{
	struct anycall_program *program;
	struct anycall_window *window;
	int err;

	if (args->reserved[0] || args->reserved[1])
		return -EINVAL;
	if (anycall_caller_flags() & ~ANYCALL_CALLER_TRACED)
		return refuse_sandbox(&args->id);

	window = anycall_space_window(space, args->window);
	if (IS_ERR(window))
		return PTR_ERR(window);
	program = anycall_program_get(&args->id);
	if (IS_ERR(program)) {
		err = PTR_ERR(program);
		goto put_window;
	}

	err = anycall_ledger_charge(window, program, 0) ?:
	      execute(program, window, args);

	anycall_program_put(program);
put_window:
	anycall_window_put(window);
	return err;
}
