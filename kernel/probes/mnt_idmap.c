// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The VFS takes a mount's ID map, and no longer its user namespace: 6.3. */
#include <linux/xattr.h>

ssize_t (*probe)(struct mnt_idmap *, struct dentry *, const char *, void *, size_t) = vfs_getxattr;
