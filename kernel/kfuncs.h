/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * What a program can call, declared once for the module and for eBPF. Any of
 * these fails outside a run, as under BPF_PROG_RUN. Addresses are the caller's,
 * and errors are negative.
 */
#ifndef ANYCALL_KFUNCS_H
#define ANYCALL_KFUNCS_H

#include <linux/types.h>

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

/* Asked between items: nonzero if the program should return to its driver. */
ANYCALL_KFUNC int anycall_should_stop(void);

/* Kernel calls. -EINTR means that nothing was done, and the run should end. */
ANYCALL_KFUNC long anycall_close(int fd);
ANYCALL_KFUNC long anycall_copy_file_range(int from, __u64 from_offset, int to,
					   __u64 to_offset, __u64 count);
ANYCALL_KFUNC long anycall_fchmod(int fd, __u32 mode);
ANYCALL_KFUNC long anycall_fchmodat2(int dirfd, __u64 path, __u32 mode,
				     int flags);
ANYCALL_KFUNC long anycall_fchown(int fd, __u32 user, __u32 group);
ANYCALL_KFUNC long anycall_fchownat(int dirfd, __u64 path, __u32 user,
				    __u32 group, int flags);
ANYCALL_KFUNC long anycall_fsetxattr(int fd, __u64 name, __u64 value,
				     __u64 size, int flags);
ANYCALL_KFUNC long anycall_ftruncate(int fd, __s64 length);
ANYCALL_KFUNC long anycall_getdents64(int fd, __u64 buffer, __u32 size);
ANYCALL_KFUNC long anycall_getpid(void);
ANYCALL_KFUNC long anycall_getxattrat(int dirfd, __u64 path, int flags,
				      __u64 name, __u64 value);
ANYCALL_KFUNC long anycall_linkat(int old_dirfd, __u64 old_path, int dirfd,
				  __u64 path, int flags);
ANYCALL_KFUNC long anycall_listxattrat(int dirfd, __u64 path, int flags,
				       __u64 buffer, __u32 size);
ANYCALL_KFUNC long anycall_mkdirat(int dirfd, __u64 path, __u32 mode);
ANYCALL_KFUNC long anycall_mknodat(int dirfd, __u64 path, __u32 mode,
				   __u32 device);
ANYCALL_KFUNC long anycall_openat(int dirfd, __u64 path, int flags, __u32 mode);
ANYCALL_KFUNC long anycall_openat2(int dirfd, __u64 path, __u64 how,
				   __u64 size);
ANYCALL_KFUNC long anycall_pread64(int fd, __u64 buffer, __u64 count,
				   __s64 offset);
ANYCALL_KFUNC long anycall_pwrite64(int fd, __u64 buffer, __u64 count,
				    __s64 offset);
ANYCALL_KFUNC long anycall_readlinkat(int dirfd, __u64 path, __u64 buffer,
				      int size);
ANYCALL_KFUNC long anycall_sendfile64(int to, int from, __u64 from_offset,
				      __u64 count);
ANYCALL_KFUNC long anycall_statx(int dirfd, __u64 path, int flags, __u32 mask,
				 __u64 buffer);
ANYCALL_KFUNC long anycall_symlinkat(__u64 text, int dirfd, __u64 path);
ANYCALL_KFUNC long anycall_unlinkat(int dirfd, __u64 path, int flags);
ANYCALL_KFUNC long anycall_utimensat(int dirfd, __u64 path, __u64 times,
				     int flags);

#endif /* ANYCALL_KFUNCS_H */
