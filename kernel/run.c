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

#include "events.h"
#include "held.h"

struct anycall_bucket anycall_buckets[1 << ANYCALL_BUCKET_BITS];
static atomic_t run_count;

void __init anycall_runs_init(void)
{
	int i;

	for (i = 0; i < ARRAY_SIZE(anycall_buckets); i++)
		spin_lock_init(&anycall_buckets[i].lock);
}

static void add_run(struct anycall_run *run)
{
	struct anycall_bucket *bucket = anycall_current_bucket();

	atomic_inc(&run_count);
	if (!cmpxchg(&bucket->task, NULL, current)) {
		bucket->run = run;
		return;
	}
	spin_lock(&bucket->lock);
	hlist_add_head(&run->node, &bucket->others);
	spin_unlock(&bucket->lock);
}

static void remove_run(struct anycall_run *run)
{
	struct anycall_bucket *bucket = anycall_current_bucket();

	atomic_dec(&run_count);
	if (READ_ONCE(bucket->task) == current) {
		/* Pairs with the cmpxchg() of the next task to set bucket->run. */
		smp_store_release(&bucket->task, NULL);
		return;
	}
	spin_lock(&bucket->lock);
	hlist_del(&run->node);
	spin_unlock(&bucket->lock);
}

/* Only its own task ends a run, so the result outlives the lock. */
struct anycall_run *anycall_other_run(struct anycall_bucket *bucket)
{
	struct anycall_run *run;

	spin_lock(&bucket->lock);
	hlist_for_each_entry(run, &bucket->others, node) {
		if (run->task == current)
			break;
	}
	spin_unlock(&bucket->lock);
	return run;
}

u32 anycall_run_count(void)
{
	return atomic_read(&run_count);
}

/* What the ioctl returns, for the signal code to treat it as the last call. */
static int restart_code(const struct anycall_run *run)
{
	if (run->interruption == -EINTR)
		return -EINTR;
	/* Without a signal, nothing would keep the code from user space. */
	if (!signal_pending(current))
		return 0;
	/* A restart block would resume the call alone, without its program. */
	if (run->interruption == -ERESTART_RESTARTBLOCK)
		return -ERESTARTNOHAND;
	return run->interruption;
}

static int execute(const struct anycall_program *program,
		   struct anycall_window *window, struct anycall_run_args *args,
		   int *interruption)
{
	const struct bpf_prog *prog = program->prog;
	/* The program can write this, so nothing reads it afterwards. */
	struct anycall_context context = {
		.address = window->address,
		.size = window->size,
	};
	char name[NAME_MAX + 1] __uninitialized;
	struct anycall_run run = {
		.task = current,
		.program = program,
		.window = window,
		.started = jiffies,
		.name = name,
	};

	anycall_watchdog_start(&run);
	trace_anycall_run_start(program->id.name, window->address, window->size);
	add_run(&run);
	/*
	 * Not bpf_prog_run_pin_on_cpu(): a run can sleep for ever, and must not
	 * hold up RCU or CPU offlining. The program needs neither, because its
	 * only maps are constants and its only helper is bpf_loop(). The
	 * dispatcher is the one caller that CFI lets into compiled programs.
	 */
	args->result = bpf_dispatcher_nop_func(&context, prog->insnsi, prog->bpf_func);
	if (run.held)
		anycall_held_close(&run);
	anycall_drop_trail(&run.trail);
	remove_run(&run);
	if (args->flags & ANYCALL_RUN_RESTARTS) {
		args->kernel_calls += run.kernel_calls;
		*interruption = restart_code(&run);
	} else {
		args->kernel_calls = run.kernel_calls;
	}

	atomic64_inc(&program->ledger->runs);
	atomic64_add(run.kernel_calls, &program->ledger->kernel_calls);
	trace_anycall_run_end(program->id.name, args->result, run.kernel_calls);
	return anycall_watchdog_finish(&run);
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

/* May set *INTERRUPTION, for the ioctl to return once it has copied ARGS out. */
int anycall_run_program(struct anycall_space *space,
			struct anycall_run_args *args, int *interruption)
{
	struct anycall_program *program;
	struct anycall_window *window;
	int err;

	if ((args->flags & ~(u64)ANYCALL_RUN_RESTARTS) || args->reserved)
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
	      execute(program, window, args, interruption);

	anycall_program_put(program);
put_window:
	anycall_window_put(window);
	return err;
}
