/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * What a program can call, declared once for the module and for eBPF. Any of
 * these fails outside a run, as under BPF_PROG_RUN. Addresses are the caller's,
 * and errors are negative.
 */
#ifndef ANYCALL_KFUNCS_H
#define ANYCALL_KFUNCS_H

#include <linux/types.h>

#include "signature.h"

#ifdef __bpf__
#define ANYCALL_KFUNC __ksym extern
#else
#define ANYCALL_KFUNC
#endif

/* Programs can read this, so it holds no address. Free while size is 0. */
struct anycall_mapping {
	__u32 offset;
	__u32 size;
	/* For a struct of scalars alone, the verifier accepts any memory. */
	void *always_null;
};

/* Where getxattrat puts a value: the layout of 6.13's struct xattr_args. */
struct anycall_xattr_value {
	__u64 address;
	__u32 size;
	__u32 flags;
};

/*
 * The paper's map(), for memory inside the run's window. It takes two steps,
 * because the verifier tracks a reference only for a struct, and a size only
 * for plain bytes. It ties the bytes to the reference, so it demands the unmap
 * and refuses any use after it.
 */
ANYCALL_KFUNC struct anycall_mapping *anycall_map(__u64 address, __u64 size);
ANYCALL_KFUNC __u8 *anycall_bytes(struct anycall_mapping *mapping,
				  const __u64 rdwr_buf_size);
ANYCALL_KFUNC void anycall_unmap(struct anycall_mapping *mapping);

/*
 * Asked between items: nonzero if the program should return to its driver, for
 * a signal or other work that waits there, or because the run's budget is spent.
 */
ANYCALL_KFUNC int anycall_should_stop(void);

/*
 * The kernel calls, with the arguments of their system calls. -EINTR means that
 * nothing was done, and the run should end. A call that the program was not
 * granted fails with -EPERM. The two copies give 0 or -EFAULT, never -EINTR.
 */
#define ANYCALL_CALL(...) ANYCALL_KFUNC ANYCALL_PROTOTYPE(__VA_ARGS__);
#include "calls.h"

/*
 * anycall_fused_NAME is the kernel call NAME, to grants, budgets and traces, by a
 * shorter way where there is one. Paths and buffers should lie in the window.
 */

/* No process can have this many descriptors. */
#define ANYCALL_HELD_FD 0x7fffffff

/*
 * For a file that is closed again within the item. The result may be
 * ANYCALL_HELD_FD, which is good only in this run: for close, for read and pread64
 * into the window, and for anycall_fused_statx with an empty path, AT_EMPTY_PATH
 * alone and no field but those below.
 */
ANYCALL_KFUNC long anycall_fused_openat(int dirfd, __u64 path, int flags);

/* EFTYPE, which Linux 6.12 lacks. */
#define ANYCALL_EFTYPE 134
#define ANYCALL_REGULAR_FLAGS (O_RDONLY | O_CLOEXEC | O_NOATIME | O_NOCTTY | O_NONBLOCK)

/*
 * The same kernel call, for a regular file only, or for a block device too if
 * BLOCK_DEVICES is not 0. Any other file is not opened, and gives
 * -ANYCALL_EFTYPE. A flag outside ANYCALL_REGULAR_FLAGS gives -EINVAL.
 */
ANYCALL_KFUNC long anycall_regular_openat(int dirfd, __u64 path, int flags,
					  int block_devices);

/* May fill in only the attributes, STATX_BASIC_STATS and STATX_BTIME. */
ANYCALL_KFUNC long anycall_fused_statx(int dirfd, __u64 path, int flags,
				       __u32 mask, __u64 status);

#endif /* ANYCALL_KFUNCS_H */
