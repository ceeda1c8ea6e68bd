// SPDX-License-Identifier: GPL-2.0 OR MIT
/* lookup_one_positive_unlocked() takes a qstr: 6.16. */
#include <linux/namei.h>

struct dentry *(*probe)(struct mnt_idmap *, struct qstr *, struct dentry *) =
	lookup_one_positive_unlocked;
