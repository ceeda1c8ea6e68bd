// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A grant: the calls that root allows a program, and the users who may run it. */
#include "internal.h"

#include <linux/cred.h>
#include <linux/fcntl.h>
#include <linux/string.h>

static_assert(ANYCALL_CALL_COUNT <= BITS_PER_TYPE(u64));
#define ALL_CALLS GENMASK_ULL(ANYCALL_CALL_COUNT - 1, 0)

/* Checks a grant from user space, and drops the calls that its flags rule out. */
int anycall_grant_accept(struct anycall_grant *grant)
{
	int call;

	if ((grant->calls & ~ALL_CALLS) ||
	    (grant->flags & ~(ANYCALL_GRANT_WRITE | ANYCALL_GRANT_LISTED)) ||
	    !grant->max_calls || !grant->max_time_ms ||
	    grant->user_count > ANYCALL_MAX_IDS ||
	    grant->group_count > ANYCALL_MAX_IDS ||
	    memchr_inv(grant->reserved, 0, sizeof(grant->reserved)))
		return -EINVAL;

	for (call = 0; call < ANYCALL_CALL_COUNT; call++) {
		if (anycall_signatures[call].effect == ANYCALL_WRITES &&
		    !(grant->flags & ANYCALL_GRANT_WRITE))
			grant->calls &= ~BIT_ULL(call);
	}
	return 0;
}

/* The IDs are the host's, whatever a user namespace calls them. */
bool anycall_grant_has_caller(const struct anycall_grant *grant)
{
	u32 i;

	if (!(grant->flags & ANYCALL_GRANT_LISTED))
		return true;
	for (i = 0; i < grant->user_count; i++) {
		if (uid_eq(current_euid(), KUIDT_INIT(grant->users[i])))
			return true;
	}
	for (i = 0; i < grant->group_count; i++) {
		if (in_egroup_p(KGIDT_INIT(grant->groups[i])))
			return true;
	}
	return false;
}

bool anycall_grant_has_open_flags(const struct anycall_grant *grant, u64 flags)
{
	return (grant->flags & ANYCALL_GRANT_WRITE) ||
	       !(flags & ~(u64)ANYCALL_READING_FLAGS);
}
