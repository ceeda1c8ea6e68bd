// SPDX-License-Identifier: GPL-2.0 OR MIT
/* IMA measures an opened file in an LSM hook: 6.9. */
#include <linux/security.h>

void *probe = security_file_post_open;
