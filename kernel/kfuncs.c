// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The kfuncs that are not kernel calls, and the list of all. See kfuncs.h. */
#include "internal.h"

#include <linux/btf.h>
#include <linux/btf_ids.h>
#include <linux/module.h>

__bpf_kfunc_start_defs();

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
	barrier_nospec();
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
	return !run || anycall_watchdog_stops(run) ||
	       anycall_caller_must_return(run);
}

__bpf_kfunc_end_defs();

BTF_KFUNCS_START(anycall_kfunc_ids)
BTF_ID_FLAGS(func, anycall_map, KF_ACQUIRE | KF_RET_NULL)
BTF_ID_FLAGS(func, anycall_bytes, KF_RET_NULL | KF_TRUSTED_ARGS)
BTF_ID_FLAGS(func, anycall_unmap, KF_RELEASE)
BTF_ID_FLAGS(func, anycall_should_stop, KF_SLEEPABLE)
BTF_ID_FLAGS(func, anycall_fused_openat, KF_SLEEPABLE)
BTF_ID_FLAGS(func, anycall_fused_statx, KF_SLEEPABLE)
BTF_ID_FLAGS(func, anycall_regular_openat, KF_SLEEPABLE)
#define ANYCALL_CALL(name, ...) BTF_ID_FLAGS(func, anycall_##name, KF_SLEEPABLE)
#include "calls.h"
BTF_KFUNCS_END(anycall_kfunc_ids)

static const struct btf_kfunc_id_set anycall_kfunc_set = {
	.owner = THIS_MODULE,
	.set = &anycall_kfunc_ids,
};

int __init anycall_kfuncs_init(void)
{
	return register_btf_kfunc_id_set(BPF_PROG_TYPE_SYSCALL,
					 &anycall_kfunc_set);
}
