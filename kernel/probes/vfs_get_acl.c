// SPDX-License-Identifier: GPL-2.0 OR MIT
/* POSIX ACLs have an interface of their own: 6.2. */
#include <linux/fs.h>
#include <linux/posix_acl.h>

void *probe = vfs_get_acl;
