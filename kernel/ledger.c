// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Each program name has a ledger: its counts, and an account for each user who
 * has windows pinned for it. Only root adds names, and a ledger lasts as long
 * as the module, so reloading a program neither resets nor frees anything.
 *
 * The limit is for each user because a fork would escape one for each process,
 * and one user could use up a limit for all.
 */
#include "internal.h"

#include <linux/cred.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "events.h"

struct anycall_account {
	struct list_head node;
	const struct anycall_ledger *ledger;
	kuid_t user;
	u64 windows;
	u64 bytes;
};

static LIST_HEAD(ledgers);
static DEFINE_SPINLOCK(ledgers_lock);	/* the lists, and windows' accounts */

static struct anycall_ledger *find(const char *name)
{
	struct anycall_ledger *ledger;

	lockdep_assert_held(&ledgers_lock);
	list_for_each_entry(ledger, &ledgers, node) {
		if (!memcmp(ledger->name, name, ANYCALL_NAME_SIZE))
			return ledger;
	}
	return NULL;
}

struct anycall_ledger *anycall_ledger_for(const char *name)
{
	struct anycall_ledger *fresh = kzalloc(sizeof(*fresh), GFP_KERNEL);
	struct anycall_ledger *ledger;

	if (!fresh)
		return NULL;
	memcpy(fresh->name, name, ANYCALL_NAME_SIZE);
	INIT_LIST_HEAD(&fresh->accounts);

	spin_lock(&ledgers_lock);
	ledger = find(name);
	if (!ledger)
		list_add_tail(&fresh->node, &ledgers);
	spin_unlock(&ledgers_lock);

	if (!ledger)
		return fresh;
	kfree(fresh);
	return ledger;
}

static void read_counts(const struct anycall_ledger *ledger,
			struct anycall_stats *stats)
{
	const struct anycall_account *account;

	stats->runs = atomic64_read(&ledger->runs);
	stats->kernel_calls = atomic64_read(&ledger->kernel_calls);
	stats->refusals = atomic64_read(&ledger->refusals);
	stats->budget_stops = atomic64_read(&ledger->budget_stops);
	stats->windows = 0;
	stats->pinned_bytes = 0;
	list_for_each_entry(account, &ledger->accounts, node) {
		stats->windows += account->windows;
		stats->pinned_bytes += account->bytes;
	}
}

int anycall_ledger_read(struct anycall_stats *stats)
{
	const struct anycall_ledger *ledger;

	if (memchr_inv(stats->reserved, 0, sizeof(stats->reserved)))
		return -EINVAL;

	spin_lock(&ledgers_lock);
	ledger = find(stats->id.name);
	if (ledger)
		read_counts(ledger, stats);
	spin_unlock(&ledgers_lock);
	return ledger ? 0 : -ENOENT;
}

void anycall_refuse(const struct anycall_program *program,
		    enum anycall_refusal reason)
{
	atomic64_inc(&program->ledger->refusals);
	trace_anycall_refusal(program->id.name, reason);
}

static bool is_callers(const struct anycall_account *account,
		       const struct anycall_ledger *ledger)
{
	return account && account->ledger == ledger &&
	       uid_eq(account->user, current_euid());
}

static struct anycall_account *callers_account(struct anycall_ledger *ledger)
{
	struct anycall_account *account;

	list_for_each_entry(account, &ledger->accounts, node) {
		if (is_callers(account, ledger))
			return account;
	}
	return NULL;
}

static void leave_account(struct anycall_window *window)
{
	struct anycall_account *account = window->account;

	lockdep_assert_held(&ledgers_lock);
	if (!account)
		return;
	window->account = NULL;
	account->bytes -= window->charged << PAGE_SHIFT;
	if (!--account->windows) {
		list_del(&account->node);
		kfree(account);
	}
}

/* Uses up *SPARE if the caller has no account yet. */
static int move(struct anycall_window *window, struct anycall_ledger *ledger,
		unsigned long more, u64 limit, struct anycall_account **spare)
{
	u64 bytes = (window->charged + more) << PAGE_SHIFT;
	struct anycall_account *account = window->account;

	lockdep_assert_held(&ledgers_lock);
	if (is_callers(account, ledger)) {
		/* Even with no more: a reload may have lowered the limit. */
		if (account->bytes + (more << PAGE_SHIFT) > limit)
			return -EDQUOT;
		account->bytes += more << PAGE_SHIFT;
		window->charged += more;
		return 0;
	}
	account = callers_account(ledger);
	if (bytes + (account ? account->bytes : 0) > limit)
		return -EDQUOT;
	if (!account) {
		if (!*spare)
			return -ENOMEM;
		swap(account, *spare);
		account->ledger = ledger;
		account->user = current_euid();
		list_add(&account->node, &ledger->accounts);
	}
	leave_account(window);
	window->account = account;
	window->charged += more;
	account->windows++;
	account->bytes += bytes;
	return 0;
}

/*
 * Moves a window to the caller's account with PROGRAM, and adds MORE pages to
 * its charge.
 */
int anycall_ledger_charge(struct anycall_window *window,
			  const struct anycall_program *program,
			  unsigned long more)
{
	struct anycall_ledger *ledger = program->ledger;
	u64 limit = program->grant.max_pinned_bytes;
	struct anycall_account *spare = NULL;
	int err;

	/* Every run comes this way, and nearly all need no new account. */
	spin_lock(&ledgers_lock);
	err = move(window, ledger, more, limit, &spare);
	if (err == -ENOMEM) {
		spin_unlock(&ledgers_lock);
		spare = kzalloc(sizeof(*spare), GFP_KERNEL_ACCOUNT);
		spin_lock(&ledgers_lock);
		err = move(window, ledger, more, limit, &spare);
	}
	spin_unlock(&ledgers_lock);
	kfree(spare);
	if (err == -EDQUOT)
		anycall_refuse(program, ANYCALL_REFUSED_PIN);
	return err;
}

void anycall_ledger_uncharge(struct anycall_window *window)
{
	spin_lock(&ledgers_lock);
	leave_account(window);
	spin_unlock(&ledgers_lock);
}

void anycall_ledgers_exit(void)
{
	struct anycall_ledger *ledger, *next;

	list_for_each_entry_safe(ledger, next, &ledgers, node) {
		WARN_ON(!list_empty(&ledger->accounts));
		kfree(ledger);
	}
}
