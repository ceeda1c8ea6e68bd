// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The kfuncs that are not kernel calls, and the list of all. See kfuncs.h. */
#include "internal.h"

#include <linux/btf.h>
#include <linux/btf_ids.h>
#include <linux/module.h>
#include <linux/sort.h>

__bpf_kfunc struct anycall_mapping *anycall_map(u64 address, u64 size)
{
	struct anycall_run *run = anycall_current_run();
	int i;

	if (!run || !size || !anycall_window_place(run->window, address, size))
		return NULL;

	for (i = 0; i < ANYCALL_MAX_MAPPINGS; i++) {
		struct anycall_mapping *mapping = &run->mappings[i];

		if (!mapping->size) {
			mapping->offset = address - run->window->address;
			mapping->size = size;
			return mapping;
		}
	}
	return NULL;
}

__bpf_kfunc u8 *anycall_bytes(struct anycall_mapping *mapping,
			      const u64 rdwr_buf_size)
{
	struct anycall_run *run = anycall_current_run();

	/* Some verifiers take a size of 0 for the size of the returned type. */
	if (!run || !rdwr_buf_size || rdwr_buf_size > mapping->size)
		return NULL;
	/* The caller chose the window's size: do not guess past that check. */
	anycall_stop_speculation();
	return run->window->bytes + mapping->offset;
}

__bpf_kfunc void anycall_unmap(struct anycall_mapping *mapping)
{
	mapping->size = 0;
}

__bpf_kfunc int anycall_should_stop(void)
{
	struct anycall_run *run = anycall_current_run();

	anycall_offer_cpu();
	return !run || anycall_watchdog_stops(run) || !anycall_caller_resume(run);
}

static const u32 flags[] __initconst = {
#define KFUNC(name, flags) flags,
#include "kfunc_list.h"
};

/* add-btf reads these names, and writes each one's BTF ID in the same order. */
static const char names[] __used __section(".anycall_kfunc_names") =
#define KFUNC(name, flags) #name " "
#include "kfunc_list.h"
;
static u32 ids[ARRAY_SIZE(flags)] __used __section(".anycall_kfunc_ids");

static union {
	struct btf_id_set8 set;
	u32 room[2 + 2 * ARRAY_SIZE(flags)];
} kfuncs;

static const struct btf_kfunc_id_set anycall_kfunc_set = {
	.owner = THIS_MODULE,
	.set = &kfuncs.set,
};

static int __init compare_ids(const void *one, const void *other)
{
	return *(const u32 *)one - *(const u32 *)other;
}

int __init anycall_kfuncs_init(void)
{
	struct btf_id_set8 *set = &kfuncs.set;
	int i;

	if (!READ_ONCE(ids[0])) {
		pr_err("this module has no BTF: build it with its own Makefile\n");
		return -ENOEXEC;
	}
	set->cnt = ARRAY_SIZE(ids);
	set->flags = BTF_SET8_KFUNCS;
	for (i = 0; i < set->cnt; i++) {
		set->pairs[i].id = READ_ONCE(ids[i]);
		set->pairs[i].flags = flags[i];
	}
	sort(set->pairs, set->cnt, sizeof(set->pairs[0]), compare_ids, NULL);
	return register_btf_kfunc_id_set(BPF_PROG_TYPE_SYSCALL,
					 &anycall_kfunc_set);
}
