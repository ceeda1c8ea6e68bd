// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A task's directories are under one seqlock, not a lock and a count: from 6.17. */
#include <linux/fs_struct.h>

size_t probe = offsetof(struct fs_struct, seq.seqcount.seqcount);
