/* SPDX-License-Identifier: (GPL-2.0 WITH Linux-syscall-note) OR MIT */
/*
 * The interface of /dev/anycall. Numbers and layouts never change: a new need
 * takes a new ioctl, or a reserved field, which callers must set to zero. The
 * numbers 0x81, 0x82 and 0x85 are retired.
 *
 * An open device belongs to the address space that opened it. PIN_FOR, UNPIN
 * and RUN fail with EXDEV after fork or exec and on a passed descriptor, and its
 * windows go when the descriptor or the address space does.
 */
#ifndef _UAPI_ANYCALL_H
#define _UAPI_ANYCALL_H

#include <linux/ioctl.h>
#include <linux/types.h>

#define ANYCALL_DEVICE		"/dev/anycall"
#define ANYCALL_ABI		1
#define ANYCALL_NAME_SIZE	32
#define ANYCALL_MAX_WINDOW	(64U << 20)

/* What would miss the caller's kernel calls. All but TRACED refuse a run. */
#define ANYCALL_CALLER_SECCOMP	(1U << 0)
#define ANYCALL_CALLER_DISPATCH	(1U << 1)
#define ANYCALL_CALLER_AUDITED	(1U << 2)
#define ANYCALL_CALLER_TRACED	(1U << 3)

struct anycall_info {
	__u32 abi;
	__u32 caller;		/* ANYCALL_CALLER_* */
	__u32 programs;		/* these four count the whole system */
	__u32 runs;
	__u64 windows;
	__u64 pinned_bytes;
	__u64 reserved[4];
};

/* The hash covers a program's code and the layout of its window. */
struct anycall_program_id {
	char name[ANYCALL_NAME_SIZE];	/* [a-z0-9_]+, padded with NULs */
	__u64 hash;
};

struct anycall_register {
	struct anycall_program_id id;
	__s32 program_fd;
	__u32 reserved;
};

struct anycall_list {
	__u32 index;
	__u32 reserved;
	struct anycall_program_id id;	/* out */
};

struct anycall_pin {
	__u64 address;		/* both whole pages */
	__u64 size;
	__u32 window;		/* out; never 0 */
	__u32 reserved;
};

/*
 * If a signal interrupted the run's last kernel call, copies aside, the ioctl
 * ends as that system call would: the kernel repeats it, or it fails with EINTR.
 * Either way its results are written first. It adds to kernel_calls, so that a
 * repeat loses no count.
 */
#define ANYCALL_RUN_RESTARTS	(1U << 0)

struct anycall_run_args {
	struct anycall_program_id id;
	__u32 window;
	__s32 result;		/* out: what the program returned */
	__u64 kernel_calls;	/* out */
	__u64 flags;		/* ANYCALL_RUN_* */
	__u64 reserved;
};

#define ANYCALL_MAX_IDS		64
#define ANYCALL_MAX_INSTALL	256
#define ANYCALL_NO_LIMIT	(~0ULL)
#define ANYCALL_DEFAULT_CALLS	1000000
#define ANYCALL_DEFAULT_TIME_MS	5000
/* What a run may still call once its budget is spent, to finish its item. */
#define ANYCALL_GRACE_CALLS	256

/* Without this, no call that WRITES, and opens only for reading. */
#define ANYCALL_GRANT_WRITE	(1U << 0)
/* Only the listed users and groups may run it, by their effective IDs. */
#define ANYCALL_GRANT_LISTED	(1U << 1)

/* What a program may do, and for whom. */
struct anycall_grant {
	__u64 calls;		/* a bit for each line of calls.h */
	__u64 max_calls;	/* in one run; not 0 */
	__u64 max_pinned_bytes;	/* by each user */
	__u32 max_time_ms;	/* of CPU time in one run; not 0 */
	__u32 flags;		/* ANYCALL_GRANT_* */
	__u32 user_count;
	__u32 group_count;
	__u32 users[ANYCALL_MAX_IDS];
	__u32 groups[ANYCALL_MAX_IDS];
	__u64 reserved[4];
};

struct anycall_entry {
	struct anycall_register program;	/* a program_fd of -1 removes it */
	struct anycall_grant grant;
};

struct anycall_install {
	__u64 entries;		/* the address of an array */
	__u32 count;
	__u32 reserved;
};

struct anycall_pin_for {
	struct anycall_pin pin;
	struct anycall_program_id id;
};

/* Counted by name, since the module was loaded. */
struct anycall_stats {
	struct anycall_program_id id;	/* in; the hash is ignored */
	__u64 runs;
	__u64 kernel_calls;
	__u64 refusals;
	__u64 budget_stops;
	__u64 windows;
	__u64 pinned_bytes;
	__u64 reserved[4];
};

/* How much the anycall_call_exit event shows of a string, and of a buffer. */
#define ANYCALL_TRACE_TEXT	1536
#define ANYCALL_TRACE_BYTES	32

/* A program's argument: where its window lies in the caller's memory. */
struct anycall_context {
	__u64 address;
	__u64 size;
};

#define ANYCALL_IOC_TYPE	0xBA

#define ANYCALL_INFO		_IOR(ANYCALL_IOC_TYPE, 0x80, struct anycall_info)
/* ENOENT past the last program. */
#define ANYCALL_LIST		_IOWR(ANYCALL_IOC_TYPE, 0x83, struct anycall_list)
/*
 * ENOENT if no program has the name, ESTALE if it has another hash, EACCES if
 * it is not granted to the caller.
 */
#define ANYCALL_FIND		_IOW(ANYCALL_IOC_TYPE, 0x84, struct anycall_program_id)
#define ANYCALL_UNPIN		_IOW(ANYCALL_IOC_TYPE, 0x86, __u32)
/*
 * Fails as FIND does, with EDQUOT as PIN_FOR does, or with EPERM for a refused
 * caller. ETIME means that the program ran, but used up its budget and its
 * grace without finishing an item. Restarts only with ANYCALL_RUN_RESTARTS.
 */
#define ANYCALL_RUN		_IOWR(ANYCALL_IOC_TYPE, 0x87, struct anycall_run_args)
/*
 * Needs CAP_SYS_ADMIN. Registers and removes all in one step, or none. An entry
 * replaces or removes the program of the same name; runs under way finish.
 */
#define ANYCALL_INSTALL		_IOW(ANYCALL_IOC_TYPE, 0x88, struct anycall_install)
/*
 * Fails as FIND does, or with ENOMEM past RLIMIT_MEMLOCK, for all windows
 * together. Huge pages count whole. The window counts against this program's
 * grant until another runs on it: EDQUOT past that.
 */
#define ANYCALL_PIN_FOR		_IOWR(ANYCALL_IOC_TYPE, 0x89, struct anycall_pin_for)
/* ENOENT if no program ever had the name. */
#define ANYCALL_STATS		_IOWR(ANYCALL_IOC_TYPE, 0x8a, struct anycall_stats)

#endif /* _UAPI_ANYCALL_H */
