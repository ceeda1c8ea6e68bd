// SPDX-License-Identifier: GPL-2.0 OR MIT
// Put ANYCALL_REGION before a function, and anycall-cc makes an AnyCall of it. Under another
// compiler the mark does nothing. docs/regions.md says what such a function may contain.
#pragma once

#ifdef __ANYCALL_CC__
#define ANYCALL_REGION __attribute__((annotate("anycall_region")))
#else
#define ANYCALL_REGION
#endif
