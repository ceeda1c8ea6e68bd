// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Defines the tracepoints, and fetches what they show of the caller's memory. */
#include "internal.h"

#include <linux/slab.h>
#include <linux/uaccess.h>

#define CREATE_TRACE_POINTS
#include "events.h"

/* An event must fit in a page of the trace buffer. */
struct shown {
	char text[2][ANYCALL_TRACE_TEXT + 1];
	u8 bytes[ANYCALL_TRACE_BYTES];
	u32 size;
};

static void fetch_text(char *text, u64 address)
{
	long length = strncpy_from_user(text, u64_to_user_ptr(address),
					ANYCALL_TRACE_TEXT);

	text[max(length, 0L)] = 0;
}

static void fetch_bytes(struct shown *shown, u64 address, u64 size)
{
	size = min_t(u64, size, ANYCALL_TRACE_BYTES);
	if (!copy_from_user(shown->bytes, u64_to_user_ptr(address), size))
		shown->size = size;
}

/* A probe cannot take a page fault, so the copying is done out here. */
void anycall_trace_exit(enum anycall_call call, const u64 *args, long result)
{
	const enum anycall_argument *kinds = anycall_signatures[call].arguments;
	struct shown *shown = kzalloc(sizeof(*shown), GFP_KERNEL);
	int i, texts = 0;

	if (!shown) {
		trace_anycall_call_exit(call, args, result, "", "", "", 0);
		return;
	}
	for (i = 0; i < ANYCALL_MAX_ARGUMENTS; i++) {
		if (kinds[i] == ANYCALL_A_TEXT && texts < ARRAY_SIZE(shown->text))
			fetch_text(shown->text[texts++], args[i]);
		else if (kinds[i] == ANYCALL_A_BYTES_OUT && result > 0)
			fetch_bytes(shown, args[i], result);
		else if (i > 0 && kinds[i - 1] == ANYCALL_A_BYTES_IN)
			fetch_bytes(shown, args[i - 1], args[i]);
	}
	trace_anycall_call_exit(call, args, result, shown->text[0],
				shown->text[1], shown->bytes, shown->size);
	kfree(shown);
}
