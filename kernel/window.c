// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * A window is user memory that a program reads and writes directly, and names
 * by its user address in kernel calls. Pinning and vmap() are slow, so a window
 * stays in place from run to run.
 *
 * If the owner unmaps a window, the pinned pages live on, unseen by kernel
 * calls. The owner's runs then give wrong answers, and nothing worse happens.
 */
#include "internal.h"

#include <linux/capability.h>
#include <linux/mm.h>
#include <linux/sched/signal.h>
#include <linux/shmem_fs.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

static atomic_long_t total_windows;
static atomic_long_t total_bytes;
static void (*unmap_range)(unsigned long start, unsigned long end) __ro_after_init;

int __init anycall_windows_init(void)
{
	unmap_range = anycall_find_unmapper();
	return unmap_range ? 0 : -ENOENT;
}

/* Raises the window's charge to PAGES, against both limits. */
static int charge(struct anycall_window *window,
		  const struct anycall_program *program, unsigned long pages)
{
	u64 limit = rlimit(RLIMIT_MEMLOCK) >> PAGE_SHIFT;
	unsigned long more = pages - window->charged;
	int err = -ENOMEM;

	if (atomic64_add_return(more, &window->mm->pinned_vm) <= limit ||
	    capable(CAP_IPC_LOCK))
		err = anycall_ledger_charge(window, program, more);
	if (err)
		atomic64_sub(more, &window->mm->pinned_vm);
	return err;
}

/*
 * A run would write to a disk file's pages behind its file system's back, even
 * once the file is closed. On 6.1 the pin itself does not refuse them.
 */
static bool is_plain_memory(struct folio *folio)
{
	struct address_space *mapping;
	bool plain;

	if (folio_test_anon(folio) || folio_test_hugetlb(folio))
		return true;
	/* A truncation may detach the page, but the inode outlasts this lock. */
	rcu_read_lock();
	mapping = READ_ONCE(folio->mapping);
	plain = mapping && IS_ALIGNED((unsigned long)mapping, sizeof(long)) &&
		shmem_mapping(mapping);
	rcu_read_unlock();
	return plain;
}

/*
 * A pin on any part of a huge page keeps all of it in memory, and the caller can
 * make any fault last for ever. So each page is paid for before the next is
 * touched.
 */
static int pin_pages(struct anycall_window *window,
		     const struct anycall_program *program)
{
	struct folio *last = NULL;
	unsigned long held = 0;

	while (window->pinned < window->size >> PAGE_SHIFT) {
		struct page **page = &window->pages[1 + window->pinned];
		u64 address = window->address + window->pinned * PAGE_SIZE;
		int err;

		err = pin_user_pages_fast(address, 1, FOLL_WRITE | FOLL_LONGTERM,
					  page);
		if (err != 1)
			return err ?: -EFAULT;
		window->pinned++;
		if (page_folio(*page) != last) {
			last = page_folio(*page);
			if (!is_plain_memory(last))
				return -EFAULT;
			held += folio_nr_pages(last);
		}
		err = held > window->charged ? charge(window, program, held) : 0;
		if (err)
			return err;
		cond_resched();
	}
	return 0;
}

/*
 * vmap() leaves an unmapped page after an area, but what lies before it may be
 * a neighbour without one, as from vm_map_ram(). So this maps one page more,
 * PAGES[0], and takes it away again. It only ever led to the window's own first
 * page.
 */
static void *map_fenced(struct page **pages, unsigned long count)
{
	void *fence;

	pages[0] = pages[1];
	fence = vmap(pages, count + 1, VM_MAP, PAGE_KERNEL);
	if (!fence)
		return NULL;
	unmap_range((unsigned long)fence, (unsigned long)fence + PAGE_SIZE);
	return fence + PAGE_SIZE;
}

static int fill(struct anycall_window *window,
		const struct anycall_program *program)
{
	unsigned long count = window->size >> PAGE_SHIFT;
	int err;

	/* At least this much, though one page may be mapped many times over. */
	err = charge(window, program, count);
	if (err)
		return err;
	window->pages = kvcalloc(count + 1, sizeof(*window->pages),
				 GFP_KERNEL_ACCOUNT);
	if (!window->pages)
		return -ENOMEM;
	err = pin_pages(window, program);
	if (err)
		return err;
	window->bytes = map_fenced(window->pages, count);
	if (!window->bytes)
		return -ENOMEM;
	atomic_long_inc(&total_windows);
	atomic_long_add(window->size, &total_bytes);
	return 0;
}

/* Undoes as much as fill() did. */
static void release(struct kref *ref)
{
	struct anycall_window *window = container_of(ref, typeof(*window), ref);

	if (window->bytes)
		vunmap(window->bytes - PAGE_SIZE);
	if (window->pinned)
		unpin_user_pages_dirty_lock(window->pages + 1, window->pinned,
					    window->bytes);
	anycall_ledger_uncharge(window);
	atomic64_sub(window->charged, &window->mm->pinned_vm);
	if (window->bytes) {
		atomic_long_sub(window->size, &total_bytes);
		atomic_long_dec(&total_windows);
	}
	kvfree(window->pages);
	kfree(window);
}

void anycall_window_put(struct anycall_window *window)
{
	kref_put(&window->ref, release);
}

/* The caller keeps current->mm allocated for as long as the window lasts. */
struct anycall_window *anycall_window_create(u64 address, u32 size,
					     const struct anycall_program *program)
{
	struct anycall_window *window;
	int err;

	window = kzalloc(sizeof(*window), GFP_KERNEL_ACCOUNT);
	if (!window)
		return ERR_PTR(-ENOMEM);
	kref_init(&window->ref);
	window->mm = current->mm;
	window->address = address;
	window->size = size;
	err = fill(window, program);
	if (!err)
		return window;
	anycall_window_put(window);
	return ERR_PTR(err);
}

void anycall_window_totals(struct anycall_info *info)
{
	info->windows = atomic_long_read(&total_windows);
	info->pinned_bytes = atomic_long_read(&total_bytes);
}
