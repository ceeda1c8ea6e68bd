// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Functions that the kernel does not export. A kprobe finds them. Callers reach
 * them by static calls, which on x86 are direct: no retpoline, and nothing for
 * IBT to fault. On arm64 they are indirect, so each must be a global function,
 * which has a landing pad for BTI, and be called by its true type, for CFI.
 */
#include "internal.h"

#include <linux/kallsyms.h>
#include <linux/kprobes.h>

static void *__init find(const char *symbol, bool may_lack)
{
	struct kprobe probe = {
		.symbol_name = symbol,
		.flags = KPROBE_FLAG_DISABLED,
	};
	char text[KSYM_SYMBOL_LEN];
	unsigned long address, offset;
	const char *plus;
	int err;

	err = register_kprobe(&probe);
	if (err) {
		if (!may_lack)
			pr_err("cannot find %s: error %d\n", symbol, err);
		return NULL;
	}
	address = (unsigned long)probe.addr;
	unregister_kprobe(&probe);

	/* The probe sits past the function's ENDBR, if it has one. */
	sprint_symbol(text, address);
	plus = strchr(text, '+');
	if (!plus || sscanf(plus, "+%lx/", &offset) != 1) {
		pr_err("cannot find the start of %s\n", symbol);
		return NULL;
	}
	return (void *)(address - offset);
}

void *__init anycall_find_function(const char *symbol)
{
	return find(symbol, false);
}

void *__init anycall_find_optional_function(const char *symbol)
{
	return find(symbol, true);
}
