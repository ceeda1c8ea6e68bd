// SPDX-License-Identifier: GPL-2.0 OR MIT
/* File locks have a header of their own: 6.3. */
#include <linux/fs.h>
#include <linux/filelock.h>
