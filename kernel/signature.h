/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What the lines of calls.h mean, to the module, to programs and to tools. */
#ifndef ANYCALL_SIGNATURE_H
#define ANYCALL_SIGNATURE_H

#include <linux/types.h>

#define ANYCALL_MAX_ARGUMENTS 5

enum anycall_call {
#define ANYCALL_CALL(name, ...) ANYCALL_NR_##name,
#include "calls.h"
	ANYCALL_CALL_COUNT
};

/* These stand for loads and stores: they are never interrupted, and never counted. */
#define ANYCALL_IS_COPY(call) \
	((call) == ANYCALL_NR_copy_from_caller || (call) == ANYCALL_NR_copy_to_caller)

/*
 * Whether a call has an argument that gives EINVAL, though its system call takes
 * it. A signal mask would stay in force for the rest of an interrupted run.
 * F_GETOWN gives a process group as a negative number, which would pass for an
 * error or for a request to restart; F_GETOWN_EX does not.
 */
#define ANYCALL_HAS_REFUSED_ARGUMENT(call, second, fourth, fifth)	\
	(((call) == ANYCALL_NR_ppoll && (fourth)) ||			\
	 ((call) == ANYCALL_NR_epoll_pwait && (fifth)) ||		\
	 ((call) == ANYCALL_NR_fcntl && (int)(second) == F_GETOWN))

enum anycall_effect {
	ANYCALL_READS,
	ANYCALL_OPENS,		/* its A_OPEN_FLAGS decide */
	ANYCALL_WRITES,		/* creates, changes or removes a file, or sends */
};

/*
 * The open flags of a program that only reads. A list of the harmless, so that a
 * flag of some later kernel is refused.
 */
#define ANYCALL_READING_FLAGS \
	(O_RDONLY | O_CLOEXEC | O_DIRECTORY | O_LARGEFILE | O_NOATIME | \
	 O_NOCTTY | O_NOFOLLOW | O_NONBLOCK | O_PATH)

enum anycall_argument {
	ANYCALL_A_NONE,
	ANYCALL_A_ADDRESS,
	ANYCALL_A_AT_FLAGS,
	ANYCALL_A_BYTES_IN,	/* as many as the next argument says */
	ANYCALL_A_BYTES_OUT,	/* as many as the result says */
	ANYCALL_A_DIRFD,
	ANYCALL_A_INT,
	ANYCALL_A_MODE,
	ANYCALL_A_OFFSET,
	ANYCALL_A_OPEN_FLAGS,
	ANYCALL_A_SIZE,
	ANYCALL_A_STATX_MASK,
	ANYCALL_A_TEXT,		/* ends with a NUL; two in a call at most */
	ANYCALL_A_UINT,
};

#define ANYCALL_TYPE_A_ADDRESS		__u64
#define ANYCALL_TYPE_A_AT_FLAGS		int
#define ANYCALL_TYPE_A_BYTES_IN		__u64
#define ANYCALL_TYPE_A_BYTES_OUT	__u64
#define ANYCALL_TYPE_A_DIRFD		int
#define ANYCALL_TYPE_A_INT		int
#define ANYCALL_TYPE_A_MODE		__u32
#define ANYCALL_TYPE_A_OFFSET		__s64
#define ANYCALL_TYPE_A_OPEN_FLAGS	int
#define ANYCALL_TYPE_A_SIZE		__u64
#define ANYCALL_TYPE_A_STATX_MASK	__u32
#define ANYCALL_TYPE_A_TEXT		__u64
#define ANYCALL_TYPE_A_UINT		__u32

/*
 * ANYCALL_EACH(f, none, EFFECT, A_X, A_Y) is f(A_X, a), f(A_Y, b). For a call
 * without arguments, it is NONE.
 */
#define ANYCALL_EACH_0(f, none, _) none
#define ANYCALL_EACH_1(f, none, _, A) f(A, a)
#define ANYCALL_EACH_2(f, none, _, A, B) f(A, a), f(B, b)
#define ANYCALL_EACH_3(f, none, _, A, B, C) f(A, a), f(B, b), f(C, c)
#define ANYCALL_EACH_4(f, none, _, A, B, C, D) \
	f(A, a), f(B, b), f(C, c), f(D, d)
#define ANYCALL_EACH_5(f, none, _, A, B, C, D, E) \
	f(A, a), f(B, b), f(C, c), f(D, d), f(E, e)
#define ANYCALL_PICK(_, A, B, C, D, E, count, ...) ANYCALL_EACH_##count
#define ANYCALL_EACH(f, none, ...) \
	ANYCALL_PICK(__VA_ARGS__, 5, 4, 3, 2, 1, 0, 0)(f, none, __VA_ARGS__)

#define ANYCALL_PARAMETER(kind, name) ANYCALL_TYPE_##kind name
#define ANYCALL_PROTOTYPE(name, ...) \
	long anycall_##name(ANYCALL_EACH(ANYCALL_PARAMETER, void, __VA_ARGS__))

struct anycall_signature {
	const char *name;
	enum anycall_effect effect;
	enum anycall_argument arguments[ANYCALL_MAX_ARGUMENTS];
};

/* As ANYCALL_CALL, this fills an array of those. */
#define ANYCALL_EFFECT(effect, ...) ANYCALL_##effect
#define ANYCALL_KIND(kind, name) ANYCALL_##kind
#define ANYCALL_SIGNATURE(name, ...)			\
	{ #name, ANYCALL_EFFECT(__VA_ARGS__, 0),	\
	  { ANYCALL_EACH(ANYCALL_KIND, ANYCALL_A_NONE, __VA_ARGS__) } },

#endif /* ANYCALL_SIGNATURE_H */
