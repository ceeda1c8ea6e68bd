// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The kfuncs, which kfuncs.h describes. */
#include "internal.h"

#include <linux/btf.h>
#include <linux/btf_ids.h>
#include <linux/module.h>
#include <linux/nospec.h>
#include <linux/sched/signal.h>

__bpf_kfunc_start_defs();

__bpf_kfunc struct anycall_mapping *anycall_map(u64 address, u64 size)
{
	struct anycall_run *run = anycall_current_run();
	u64 offset;
	int i;

	if (!run)
		return NULL;
	offset = address - run->window->address;
	if (!size || offset > run->window->size ||
	    size > run->window->size - offset)
		return NULL;

	for (i = 0; i < ANYCALL_MAX_MAPPINGS; i++) {
		struct anycall_mapping *mapping = &run->mappings[i];

		if (!mapping->size) {
			mapping->offset = offset;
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
	cond_resched();
	return !anycall_current_run() || signal_pending(current) ||
	       anycall_caller_refused();
}

__bpf_kfunc long anycall_close(int fd)
{
	return anycall_enter(ANYCALL_NR_close, fd, 0, 0, 0, 0);
}

__bpf_kfunc long anycall_copy_file_range(int from, u64 from_offset, int to,
					 u64 to_offset, u64 count)
{
	return anycall_enter(ANYCALL_NR_copy_file_range, from, from_offset, to,
			     to_offset, count);
}

__bpf_kfunc long anycall_fchmod(int fd, u32 mode)
{
	return anycall_enter(ANYCALL_NR_fchmod, fd, mode, 0, 0, 0);
}

__bpf_kfunc long anycall_fchmodat2(int dirfd, u64 path, u32 mode, int flags)
{
	return anycall_enter(ANYCALL_NR_fchmodat2, dirfd, path, mode, flags, 0);
}

__bpf_kfunc long anycall_fchown(int fd, u32 user, u32 group)
{
	return anycall_enter(ANYCALL_NR_fchown, fd, user, group, 0, 0);
}

__bpf_kfunc long anycall_fchownat(int dirfd, u64 path, u32 user, u32 group,
				  int flags)
{
	return anycall_enter(ANYCALL_NR_fchownat, dirfd, path, user, group,
			     flags);
}

__bpf_kfunc long anycall_fsetxattr(int fd, u64 name, u64 value, u64 size,
				   int flags)
{
	return anycall_enter(ANYCALL_NR_fsetxattr, fd, name, value, size,
			     flags);
}

__bpf_kfunc long anycall_ftruncate(int fd, s64 length)
{
	return anycall_enter(ANYCALL_NR_ftruncate, fd, length, 0, 0, 0);
}

__bpf_kfunc long anycall_getdents64(int fd, u64 buffer, u32 size)
{
	return anycall_enter(ANYCALL_NR_getdents64, fd, buffer, size, 0, 0);
}

__bpf_kfunc long anycall_getpid(void)
{
	return anycall_enter(ANYCALL_NR_getpid, 0, 0, 0, 0, 0);
}

__bpf_kfunc long anycall_getxattrat(int dirfd, u64 path, int flags, u64 name,
				    u64 value)
{
	return anycall_enter(ANYCALL_NR_getxattrat, dirfd, path, flags, name,
			     value);
}

__bpf_kfunc long anycall_linkat(int old_dirfd, u64 old_path, int dirfd,
				u64 path, int flags)
{
	return anycall_enter(ANYCALL_NR_linkat, old_dirfd, old_path, dirfd,
			     path, flags);
}

__bpf_kfunc long anycall_listxattrat(int dirfd, u64 path, int flags, u64 buffer,
				     u32 size)
{
	return anycall_enter(ANYCALL_NR_listxattrat, dirfd, path, flags, buffer,
			     size);
}

__bpf_kfunc long anycall_mkdirat(int dirfd, u64 path, u32 mode)
{
	return anycall_enter(ANYCALL_NR_mkdirat, dirfd, path, mode, 0, 0);
}

__bpf_kfunc long anycall_mknodat(int dirfd, u64 path, u32 mode, u32 device)
{
	return anycall_enter(ANYCALL_NR_mknodat, dirfd, path, mode, device, 0);
}

__bpf_kfunc long anycall_openat(int dirfd, u64 path, int flags, u32 mode)
{
	return anycall_enter(ANYCALL_NR_openat, dirfd, path, flags, mode, 0);
}

__bpf_kfunc long anycall_openat2(int dirfd, u64 path, u64 how, u64 size)
{
	return anycall_enter(ANYCALL_NR_openat2, dirfd, path, how, size, 0);
}

__bpf_kfunc long anycall_pread64(int fd, u64 buffer, u64 count, s64 offset)
{
	return anycall_enter(ANYCALL_NR_pread64, fd, buffer, count, offset, 0);
}

__bpf_kfunc long anycall_pwrite64(int fd, u64 buffer, u64 count, s64 offset)
{
	return anycall_enter(ANYCALL_NR_pwrite64, fd, buffer, count, offset, 0);
}

__bpf_kfunc long anycall_readlinkat(int dirfd, u64 path, u64 buffer, int size)
{
	return anycall_enter(ANYCALL_NR_readlinkat, dirfd, path, buffer, size,
			     0);
}

__bpf_kfunc long anycall_sendfile64(int to, int from, u64 from_offset,
				    u64 count)
{
	return anycall_enter(ANYCALL_NR_sendfile64, to, from, from_offset,
			     count, 0);
}

__bpf_kfunc long anycall_statx(int dirfd, u64 path, int flags, u32 mask,
			       u64 buffer)
{
	return anycall_enter(ANYCALL_NR_statx, dirfd, path, flags, mask, buffer);
}

__bpf_kfunc long anycall_symlinkat(u64 text, int dirfd, u64 path)
{
	return anycall_enter(ANYCALL_NR_symlinkat, text, dirfd, path, 0, 0);
}

__bpf_kfunc long anycall_unlinkat(int dirfd, u64 path, int flags)
{
	return anycall_enter(ANYCALL_NR_unlinkat, dirfd, path, flags, 0, 0);
}

__bpf_kfunc long anycall_utimensat(int dirfd, u64 path, u64 times, int flags)
{
	return anycall_enter(ANYCALL_NR_utimensat, dirfd, path, times, flags,
			     0);
}

__bpf_kfunc_end_defs();

BTF_KFUNCS_START(anycall_kfunc_ids)
BTF_ID_FLAGS(func, anycall_map, KF_ACQUIRE | KF_RET_NULL)
BTF_ID_FLAGS(func, anycall_bytes, KF_RET_NULL | KF_TRUSTED_ARGS)
BTF_ID_FLAGS(func, anycall_unmap, KF_RELEASE)
BTF_ID_FLAGS(func, anycall_should_stop, KF_SLEEPABLE)
#define ANYCALL_CALL(name) BTF_ID_FLAGS(func, anycall_##name, KF_SLEEPABLE)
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
