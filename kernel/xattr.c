// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * listxattrat() and getxattrat(), which Linux has only from 6.13. They are made
 * of the same lookup and VFS calls, so the same permissions and LSM hooks
 * apply. Unlike the real ones they take no empty path and read no POSIX ACL.
 */
#include "internal.h"

#include <linux/fcntl.h>
#include <linux/namei.h>
#include <linux/ptrace.h>
#include <linux/slab.h>
#include <linux/uaccess.h>
#include <linux/xattr.h>

/* Gets the attribute NAME, or the list of names if that is NULL. */
static long fetch(const struct pt_regs *regs, unsigned int lookup,
		  const char *name, char *buffer, size_t size)
{
	struct path path;
	long result;

	result = user_path_at(regs->di, (void __user *)regs->si, lookup,
			      &path);
	if (result)
		return result;
	if (name)
		result = vfs_getxattr(mnt_idmap(path.mnt), path.dentry, name,
				      buffer, size);
	else
		result = vfs_listxattr(path.dentry, buffer, size);
	path_put(&path);
	return result;
}

static long query(const struct pt_regs *regs, const char *name, u64 address,
		  size_t size)
{
	unsigned int flags = regs->dx, lookup = flags ? 0 : LOOKUP_FOLLOW;
	char *buffer;
	long result;

	if (flags & ~AT_SYMLINK_NOFOLLOW)
		return -EINVAL;
	size = min_t(size_t, size, XATTR_SIZE_MAX);
	buffer = size ? kvzalloc(size, GFP_KERNEL) : NULL;
	if (size && !buffer)
		return -ENOMEM;

	result = fetch(regs, lookup, name, buffer, size);
	if (retry_estale(result, lookup))
		result = fetch(regs, lookup | LOOKUP_REVAL, name, buffer, size);

	if (result == -ERANGE && size == XATTR_SIZE_MAX)
		result = -E2BIG;
	else if (size && result > 0 &&
		 (result > size ||
		  copy_to_user(u64_to_user_ptr(address), buffer, result)))
		result = -EFAULT;
	kvfree(buffer);
	return result;
}

long anycall_own_listxattrat(const struct pt_regs *regs)
{
	return query(regs, NULL, regs->r10, regs->r8);
}

long anycall_own_getxattrat(const struct pt_regs *regs)
{
	char name[XATTR_NAME_MAX + 1];
	struct anycall_xattr_value value;
	long length;

	if (copy_from_user(&value, (void __user *)regs->r8, sizeof(value)))
		return -EFAULT;
	if (value.flags)
		return -EINVAL;
	length = strncpy_from_user(name, (void __user *)regs->r10,
				   sizeof(name));
	if (length < 0)
		return length;
	if (length == 0 || length == sizeof(name))
		return -ERANGE;
	return query(regs, name, value.address, value.size);
}
