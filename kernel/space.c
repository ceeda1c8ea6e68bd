// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * A space is the windows of one open device. They count against the
 * RLIMIT_MEMLOCK of one address space, and go when it does. Otherwise a
 * descriptor that survives exec, or is passed on, would let a user pile up pins
 * without limit.
 *
 * An MMU notifier tells of that end. The kernel walks an address space's
 * notifiers under a spinlock, so all its spaces share one. Registering waits for
 * the mmap lock, which a caller can hold up for ever, and open() runs under a
 * mutex that all misc devices share. So that is left to the first pin.
 */
#include "internal.h"

#include <linux/mm.h>
#include <linux/mmu_notifier.h>
#include <linux/module.h>
#include <linux/sched/mm.h>
#include <linux/slab.h>
#include <linux/xarray.h>

struct owner {
	struct mmu_notifier notifier;
	struct mutex lock;	/* the list */
	struct list_head spaces;
};

struct anycall_space {
	struct mm_struct *mm;
	struct owner *owner;	/* from the first pin on */
	struct list_head node;
	struct xarray windows;
};

/* A run keeps its own reference, so this is safe while the window is in use. */
static int drop(struct anycall_space *space, unsigned long id)
{
	struct anycall_window *window = xa_erase(&space->windows, id);

	if (!window)
		return -EINVAL;
	anycall_window_put(window);
	return 0;
}

static void drop_all(struct anycall_space *space)
{
	struct anycall_window *window;
	unsigned long id;

	xa_for_each(&space->windows, id, window) {
		drop(space, id);
		cond_resched();
	}
}

static void mm_ended(struct mmu_notifier *notifier, struct mm_struct *mm)
{
	struct owner *owner = container_of(notifier, struct owner, notifier);
	struct anycall_space *space;

	guard(mutex)(&owner->lock);
	list_for_each_entry(space, &owner->spaces, node) {
		drop_all(space);
		cond_resched();
	}
}

static struct mmu_notifier *owner_alloc(struct mm_struct *mm)
{
	struct owner *owner = kzalloc(sizeof(*owner), GFP_KERNEL_ACCOUNT);

	if (!owner)
		return ERR_PTR(-ENOMEM);
	mutex_init(&owner->lock);
	INIT_LIST_HEAD(&owner->spaces);
	__module_get(THIS_MODULE);
	return &owner->notifier;
}

/*
 * Either the device is open, or this is an SRCU callback, with softirqs off:
 * freeing a module waits for those.
 */
static void owner_free(struct mmu_notifier *notifier)
{
	kfree(container_of(notifier, struct owner, notifier));
	module_put(THIS_MODULE);
}

static const struct mmu_notifier_ops notifier_ops = {
	.release = mm_ended,
	.alloc_notifier = owner_alloc,
	.free_notifier = owner_free,
};

static int join_owner(struct anycall_space *space)
{
	struct mmu_notifier *notifier;
	struct owner *owner;

	if (READ_ONCE(space->owner))
		return 0;
	if (mmap_write_lock_killable(space->mm))
		return -EINTR;
	notifier = mmu_notifier_get_locked(&notifier_ops, space->mm);
	mmap_write_unlock(space->mm);
	/* Any pending signal fails it, even one that only stops us. */
	if (IS_ERR(notifier))
		return PTR_ERR(notifier) == -EINTR ? -ERESTARTNOINTR :
						     PTR_ERR(notifier);

	owner = container_of(notifier, struct owner, notifier);
	guard(mutex)(&owner->lock);
	if (space->owner) {
		/* Another thread came first. */
		mmu_notifier_put(notifier);
		return 0;
	}
	list_add(&space->node, &owner->spaces);
	WRITE_ONCE(space->owner, owner);
	return 0;
}

struct anycall_space *anycall_space_create(void)
{
	struct anycall_space *space;

	if (!current->mm)
		return ERR_PTR(-EINVAL);
	space = kzalloc(sizeof(*space), GFP_KERNEL_ACCOUNT);
	if (!space)
		return ERR_PTR(-ENOMEM);
	xa_init_flags(&space->windows, XA_FLAGS_ALLOC1 | XA_FLAGS_ACCOUNT);
	space->mm = current->mm;
	mmgrab(space->mm);
	return space;
}

void anycall_space_destroy(struct anycall_space *space)
{
	struct owner *owner = space->owner;

	if (owner) {
		mutex_lock(&owner->lock);
		list_del(&space->node);
		mutex_unlock(&owner->lock);
		/* Unlike mmu_notifier_unregister(), this waits for no grace period. */
		mmu_notifier_put(&owner->notifier);
	}
	drop_all(space);
	xa_destroy(&space->windows);
	mmdrop(space->mm);
	kfree(space);
}

/* The caller drops the reference with anycall_window_put(). */
struct anycall_window *anycall_space_window(struct anycall_space *space, u32 id)
{
	struct anycall_window *window;

	if (space->mm != current->mm)
		return ERR_PTR(-EXDEV);

	xa_lock(&space->windows);
	window = xa_load(&space->windows, id);
	if (window)
		kref_get(&window->ref);
	xa_unlock(&space->windows);
	return window ?: ERR_PTR(-EINVAL);
}

/*
 * Devices do not share numbers. An application may close a library's descriptor,
 * and get the same one for another device; the old window must then be unknown.
 */
static u32 next_window_id(void)
{
	static atomic_t pin_count;

	return (atomic_fetch_inc(&pin_count) & INT_MAX / 2) + 1;
}

int anycall_space_pin(struct anycall_space *space, struct anycall_pin *pin,
		      const struct anycall_program *program)
{
	struct anycall_window *window;
	int err;

	if (space->mm != current->mm)
		return -EXDEV;
	if (pin->reserved || !pin->size || pin->size > ANYCALL_MAX_WINDOW ||
	    !PAGE_ALIGNED(pin->address) || !PAGE_ALIGNED(pin->size))
		return -EINVAL;

	window = anycall_window_create(pin->address, pin->size, program);
	if (IS_ERR(window))
		return PTR_ERR(window);
	err = join_owner(space) ?:
	      xa_alloc(&space->windows, &pin->window, window,
		       XA_LIMIT(next_window_id(), INT_MAX), GFP_KERNEL_ACCOUNT);
	if (err)
		anycall_window_put(window);
	return err;
}

int anycall_space_unpin(struct anycall_space *space, u32 id)
{
	return space->mm == current->mm ? drop(space, id) : -EXDEV;
}
