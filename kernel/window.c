// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * A window is user memory that a program reads and writes directly, and names
 * by its user address in kernel calls. Pinning and vmap() are slow, so a window
 * stays in place from run to run.
 *
 * Windows count against the RLIMIT_MEMLOCK of one address space, and go when it
 * does. Otherwise a descriptor that survives exec, or is passed on, would let a
 * user pile up pins without limit.
 *
 * If the owner unmaps a window, the pinned pages live on, unseen by kernel
 * calls. The owner's runs then give wrong answers, and nothing worse happens.
 */
#include "internal.h"

#include <linux/capability.h>
#include <linux/mm.h>
#include <linux/mmu_notifier.h>
#include <linux/module.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>
#include <linux/xarray.h>

/* The windows of one open device. The notifier holds their mm_struct. */
struct anycall_space {
	struct mmu_notifier notifier;
	struct xarray windows;
};

static atomic_long_t total_windows;
static atomic_long_t total_bytes;

static int charge(struct mm_struct *mm, unsigned long pages)
{
	u64 limit = rlimit(RLIMIT_MEMLOCK) >> PAGE_SHIFT;

	if (!pages || atomic64_add_return(pages, &mm->pinned_vm) <= limit ||
	    capable(CAP_IPC_LOCK))
		return 0;
	atomic64_sub(pages, &mm->pinned_vm);
	return -ENOMEM;
}

/* A pin on any part of a huge page keeps all of it in memory. */
static unsigned long pages_held(struct page **pages, unsigned long count)
{
	struct folio *last = NULL;
	unsigned long i, held = 0;

	for (i = 0; i < count; i++) {
		struct folio *folio = page_folio(pages[i]);

		if (folio != last)
			held += folio_nr_pages(folio);
		last = folio;
	}
	/* One page can be mapped many times over. */
	return max(held, count);
}

/*
 * vmap() leaves an unmapped page after an area, but what lies before it may be
 * a neighbour without one, as from vm_map_ram(). So this maps one page more,
 * PAGES[0], and takes it away again. That needs no TLB flush: nothing has used
 * the address, and it only ever led to the window's own first page.
 */
static void *map_fenced(struct page **pages, unsigned long count)
{
	unsigned int level;
	void *fence;

	pages[0] = pages[1];
	fence = vmap(pages, count + 1, VM_MAP, PAGE_KERNEL);
	if (!fence)
		return NULL;
	set_pte(lookup_address((unsigned long)fence, &level), __pte(0));
	return fence + PAGE_SIZE;
}

static struct anycall_window *window_create(u64 address, u32 size)
{
	unsigned long count = size >> PAGE_SHIFT, charged = count, held;
	struct anycall_window *window;
	int pinned, err;

	err = charge(current->mm, count);
	if (err)
		return ERR_PTR(err);

	err = -ENOMEM;
	window = kzalloc(sizeof(*window), GFP_KERNEL_ACCOUNT);
	if (!window)
		goto uncharge;
	window->pages = kvcalloc(count + 1, sizeof(*window->pages),
				 GFP_KERNEL_ACCOUNT);
	if (!window->pages)
		goto free_window;

	pinned = pin_user_pages_fast(address, count, FOLL_WRITE | FOLL_LONGTERM,
				     window->pages + 1);
	if (pinned != count) {
		err = pinned < 0 ? pinned : -EFAULT;
		goto unpin;
	}
	held = pages_held(window->pages + 1, count);
	if (charge(current->mm, held - count))
		goto unpin;
	charged = held;
	window->bytes = map_fenced(window->pages, count);
	if (!window->bytes)
		goto unpin;

	kref_init(&window->ref);
	window->mm = current->mm;
	window->address = address;
	window->size = size;
	window->charged = charged;
	atomic_long_inc(&total_windows);
	atomic_long_add(size, &total_bytes);
	return window;

unpin:
	if (pinned > 0)
		unpin_user_pages(window->pages + 1, pinned);
	kvfree(window->pages);
free_window:
	kfree(window);
uncharge:
	atomic64_sub(charged, &current->mm->pinned_vm);
	return ERR_PTR(err);
}

static void window_release(struct kref *ref)
{
	struct anycall_window *window = container_of(ref, typeof(*window), ref);
	unsigned long count = window->size >> PAGE_SHIFT;

	vunmap(window->bytes - PAGE_SIZE);
	unpin_user_pages_dirty_lock(window->pages + 1, count, true);
	anycall_ledger_uncharge(window);
	atomic64_sub(window->charged, &window->mm->pinned_vm);
	atomic_long_sub(window->size, &total_bytes);
	atomic_long_dec(&total_windows);
	kvfree(window->pages);
	kfree(window);
}

void anycall_window_put(struct anycall_window *window)
{
	kref_put(&window->ref, window_release);
}

static bool is_callers(const struct anycall_space *space)
{
	return space->notifier.mm == current->mm;
}

struct anycall_window *anycall_window_get(struct anycall_space *space, u32 id)
{
	struct anycall_window *window;

	if (!is_callers(space))
		return ERR_PTR(-EXDEV);

	xa_lock(&space->windows);
	window = xa_load(&space->windows, id);
	if (window)
		kref_get(&window->ref);
	xa_unlock(&space->windows);
	return window ?: ERR_PTR(-EINVAL);
}

/* PROGRAM is NULL if the caller named none. */
int anycall_window_pin(struct anycall_space *space, struct anycall_pin *pin,
		       const struct anycall_program *program)
{
	struct anycall_window *window;
	int err;

	if (!is_callers(space))
		return -EXDEV;
	if (pin->reserved || !pin->size || pin->size > ANYCALL_MAX_WINDOW ||
	    !PAGE_ALIGNED(pin->address) || !PAGE_ALIGNED(pin->size))
		return -EINVAL;

	window = window_create(pin->address, pin->size);
	if (IS_ERR(window))
		return PTR_ERR(window);
	err = anycall_ledger_charge(window, program) ?:
	      xa_alloc(&space->windows, &pin->window, window, xa_limit_31b,
		       GFP_KERNEL_ACCOUNT);
	if (err)
		anycall_window_put(window);
	return err;
}

/* A run keeps its own reference, so this is safe while the window is in use. */
static int drop(struct anycall_space *space, unsigned long id)
{
	struct anycall_window *window = xa_erase(&space->windows, id);

	if (!window)
		return -EINVAL;
	anycall_window_put(window);
	return 0;
}

int anycall_window_unpin(struct anycall_space *space, u32 id)
{
	return is_callers(space) ? drop(space, id) : -EXDEV;
}

void anycall_window_totals(struct anycall_info *info)
{
	info->windows = atomic_long_read(&total_windows);
	info->pinned_bytes = atomic_long_read(&total_bytes);
}

/* The last close and the end of the address space may both be in here. */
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
	drop_all(container_of(notifier, struct anycall_space, notifier));
}

/* An SRCU callback, with softirqs off: freeing a module waits for those. */
static void space_free(struct mmu_notifier *notifier)
{
	struct anycall_space *space = container_of(notifier, typeof(*space),
						   notifier);

	xa_destroy(&space->windows);
	kfree(space);
	module_put(THIS_MODULE);
}

static const struct mmu_notifier_ops notifier_ops = {
	.release = mm_ended,
	.free_notifier = space_free,
};

struct anycall_space *anycall_space_create(void)
{
	struct anycall_space *space;
	int err;

	if (!current->mm)
		return ERR_PTR(-EINVAL);
	space = kzalloc(sizeof(*space), GFP_KERNEL_ACCOUNT);
	if (!space)
		return ERR_PTR(-ENOMEM);
	xa_init_flags(&space->windows, XA_FLAGS_ALLOC1 | XA_FLAGS_ACCOUNT);
	space->notifier.ops = &notifier_ops;

	err = mmu_notifier_register(&space->notifier, current->mm);
	if (err) {
		kfree(space);
		/* Any pending signal fails it, even one that only stops us. */
		return ERR_PTR(err == -EINTR ? -ERESTARTSYS : err);
	}
	__module_get(THIS_MODULE);
	return space;
}

void anycall_space_destroy(struct anycall_space *space)
{
	drop_all(space);
	/* Unlike mmu_notifier_unregister(), this waits for no grace period. */
	mmu_notifier_put(&space->notifier);
}
