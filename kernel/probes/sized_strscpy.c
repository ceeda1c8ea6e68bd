// SPDX-License-Identifier: GPL-2.0 OR MIT
/* strscpy() is a macro over this: 6.9. */
#include <linux/string.h>

void *probe = sized_strscpy;
