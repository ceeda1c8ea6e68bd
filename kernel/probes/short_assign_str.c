// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A tracepoint's __assign_str() takes its source from __string(): 6.10. */
#include <linux/types.h>
#include <trace/stages/stage6_event_callback.h>

/* With the wrong number of arguments, the preprocessor fails. */
#define TEXT(...) #__VA_ARGS__
#define EXPANDED(...) TEXT(__VA_ARGS__)
const char probe[] = EXPANDED(__assign_str(field));
