// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * fchmodat2(), which Linux has only from 6.6. It is the lookup that fchmodat()
 * makes, without following a last symlink, and then the function that every
 * chmod ends in, so the same permissions and LSM hooks apply.
 */
#include "internal.h"

#include <linux/fcntl.h>
#include <linux/fs.h>
#include <linux/namei.h>
#include <linux/static_call.h>

static int unresolved_chmod(const struct path *path, umode_t mode)
{
	return -EOPNOTSUPP;
}

DEFINE_STATIC_CALL(anycall_chmod_common, unresolved_chmod);

int __init anycall_chmod_init(void)
{
	typeof(unresolved_chmod) *function = anycall_find_function("chmod_common");

	if (!function)
		return -ENOENT;
	static_call_update(anycall_chmod_common, function);
	return 0;
}

/* These kernels would change a symlink's own mode on some file systems. */
static int change_mode(const struct path *path, umode_t mode)
{
	if (S_ISLNK(d_inode(path->dentry)->i_mode))
		return -EOPNOTSUPP;
	return static_call(anycall_chmod_common)(path, mode);
}

long anycall_own_fchmodat2(const struct pt_regs *regs)
{
	unsigned int flags = anycall_arg3(regs), lookup;
	struct path path;
	int err;

	if (flags & ~(AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH))
		return -EINVAL;
	lookup = (flags & AT_SYMLINK_NOFOLLOW ? 0 : LOOKUP_FOLLOW) |
		 (flags & AT_EMPTY_PATH ? LOOKUP_EMPTY : 0);
	for (;; lookup |= LOOKUP_REVAL) {
		err = user_path_at(anycall_arg0(regs), (void __user *)anycall_arg1(regs),
				   lookup, &path);
		if (err)
			return err;
		err = change_mode(&path, anycall_arg2(regs));
		path_put(&path);
		if (!retry_estale(err, lookup))
			return err;
	}
}
