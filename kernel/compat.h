/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Everything that depends on the kernel's version or configuration. */
#ifndef ANYCALL_COMPAT_H
#define ANYCALL_COMPAT_H

#include <linux/btf.h>
#include <linux/mount.h>
#include <linux/namei.h>
#include <linux/sched.h>
#include <linux/version.h>

/* 6.1's verifier accepts a bpf_loop() callback that writes out of bounds. */
#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 12, 0)
#error "anycall needs Linux 6.12 or later"
#endif

#ifndef CONFIG_X86_64
#error "anycall runs on x86-64 only"
#endif

#if !defined(CONFIG_BPF_JIT) || !defined(CONFIG_DEBUG_INFO_BTF_MODULES) || \
	!defined(CONFIG_KPROBES) || !defined(CONFIG_MMU_NOTIFIER)
#error "anycall needs BPF_JIT, DEBUG_INFO_BTF_MODULES, KPROBES and MMU_NOTIFIER"
#endif

/* Kernels without this flag demand trusted arguments of every kfunc. */
#ifndef KF_TRUSTED_ARGS
#define KF_TRUSTED_ARGS 0
#endif

/*
 * The scheduler's chores for the current task. Not sched_throttle_work, which
 * cannot wait: on later kernels it alone enforces a cgroup's CPU limit.
 */
static inline bool anycall_is_scheduler_work(const struct callback_head *work)
{
#if defined(CONFIG_SCHED_MM_CID) && LINUX_VERSION_CODE < KERNEL_VERSION(6, 19, 0)
	if (work == &current->cid_work)
		return true;
#endif
#ifdef CONFIG_SCHED_CACHE
	if (work == &current->cache_work)
		return true;
#endif
#ifdef CONFIG_NUMA_BALANCING
	if (work == &current->numa_work)
		return true;
#endif
	return false;
}

/* Checks the search permission, and crosses no mount. NAME ends with a NUL. */
static inline struct dentry *anycall_lookup_child(const struct path *directory,
						  const char *name, int length)
{
	struct mnt_idmap *idmap = mnt_idmap(directory->mnt);

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 16, 0)
	return lookup_one_positive_unlocked(idmap, name, directory->dentry, length);
#else
	return lookup_one_positive_unlocked(idmap, &QSTR(name), directory->dentry);
#endif
}

#endif /* ANYCALL_COMPAT_H */
