/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Everything that depends on the kernel's headers or configuration. It goes by
 * what they have, never by a version: a macro, or a probe in probes/.
 */
#ifndef ANYCALL_COMPAT_H
#define ANYCALL_COMPAT_H

#include <linux/btf.h>
#include <linux/btf_ids.h>
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/mount.h>
#include <linux/namei.h>
#include <linux/sched.h>
#include <linux/stat.h>
#include <linux/string.h>
#include <linux/thread_info.h>

#include "probed.h"

#ifdef HAVE_FILELOCK_H
#include <linux/filelock.h>
#endif

#ifndef KF_SLEEPABLE
#error "anycall needs Linux 6.1 or later"
#endif

#if !defined(CONFIG_BPF_JIT) || !defined(CONFIG_DEBUG_INFO_BTF_MODULES) || \
	!defined(CONFIG_KPROBES) || !defined(CONFIG_MMU_NOTIFIER)
#error "anycall needs BPF_JIT, DEBUG_INFO_BTF_MODULES, KPROBES and MMU_NOTIFIER"
#endif

/* Kernels without this flag demand trusted arguments of every kfunc. */
#ifndef KF_TRUSTED_ARGS
#define KF_TRUSTED_ARGS 0
#endif

#ifndef BTF_SET8_KFUNCS
#define BTF_SET8_KFUNCS 0
#endif

#ifndef __bpf_kfunc
#define __bpf_kfunc __used noinline
#endif

/* Kernels without this have no such attributes. */
#ifndef STATX_ATTR_INTERNAL_MASK
#ifdef STATX_ATTR_CHANGE_MONOTONIC
#define STATX_ATTR_INTERNAL_MASK STATX_ATTR_CHANGE_MONOTONIC
#else
#define STATX_ATTR_INTERNAL_MASK 0
#endif
#endif

#ifdef HAVE_FS_SEQLOCK
#define anycall_fs_seqcount(fs) (&(fs)->seq.seqcount)
#else
#define anycall_fs_seqcount(fs) (&(fs)->seq)
#endif

/* Only the generic entry code has syscall_work, and syscall user dispatch. */
#ifdef CONFIG_GENERIC_ENTRY
#define anycall_entry_work() READ_ONCE(current_thread_info()->syscall_work)
#define ANYCALL_WORK_SECCOMP SYSCALL_WORK_SECCOMP
#define ANYCALL_WORK_DISPATCH SYSCALL_WORK_SYSCALL_USER_DISPATCH
#else
#define anycall_entry_work() read_thread_flags()
#define ANYCALL_WORK_SECCOMP _TIF_SECCOMP
#define ANYCALL_WORK_DISPATCH 0
#endif

#ifndef __uninitialized
#define __uninitialized
#endif

#ifndef fd_file
#define fd_file(descriptor) ((descriptor).file)
#endif

#ifndef HAVE_SIZED_STRSCPY
#define sized_strscpy strscpy
#endif

#ifdef HAVE_SHORT_ASSIGN_STR
#define ANYCALL_ASSIGN_STR(field, source) __assign_str(field)
#else
#define ANYCALL_ASSIGN_STR(field, source) __assign_str(field, source)
#endif

#ifdef HAVE_MNT_IDMAP
#define anycall_idmap mnt_idmap
#else
#define anycall_idmap mnt_user_ns
#endif

/*
 * The scheduler's chores for the current task. Not sched_throttle_work, which
 * cannot wait: on later kernels it alone enforces a cgroup's CPU limit.
 */
static inline bool anycall_is_scheduler_work(const struct callback_head *work)
{
#ifdef HAVE_CID_WORK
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
#ifdef HAVE_LOOKUP_BY_QSTR
	return lookup_one_positive_unlocked(anycall_idmap(directory->mnt),
					    &QSTR(name), directory->dentry);
#else
	return lookup_one_positive_unlocked(anycall_idmap(directory->mnt), name,
					    directory->dentry, length);
#endif
}

#endif /* ANYCALL_COMPAT_H */
