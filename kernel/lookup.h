/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Lookups that the dentry cache answers by itself. They need no page to copy the
 * name to, which is a third of the cost of a path walk. Each directory on the way
 * gets the search permission's check and its LSM hook, as in may_lookup().
 *
 * Whatever makes a walk do more is left to the kernel's own: a name that is not
 * cached or does not exist, "..", a symbolic link on the way, a mount point, an
 * automount, and a file system that hashes, compares or revalidates its names.
 */
#ifndef ANYCALL_LOOKUP_H
#define ANYCALL_LOOKUP_H

#include "internal.h"

#include <linux/dcache.h>
#include <linux/fcntl.h>
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/fs_struct.h>
#include <linux/stringhash.h>

#define OWN_NAMES (DCACHE_OP_HASH | DCACHE_OP_COMPARE)
#define REVALIDATES (DCACHE_OP_REVALIDATE | DCACHE_OP_WEAK_REVALIDATE)
#define NEEDS_A_WALK (OWN_NAMES | REVALIDATES | DCACHE_MANAGED_DENTRY)

/*
 * Gives 0, the permission's error, or ANYCALL_UNFUSED. If a directory revalidates
 * then so will its children, unless it is a root: ext4 clears that flag in lookups.
 */
static __always_inline long may_search(struct vfsmount *mount, struct dentry *directory)
{
	unsigned int flags = READ_ONCE(directory->d_flags);

	if (!d_can_lookup(directory) || (flags & OWN_NAMES) ||
	    ((flags & REVALIDATES) && !IS_ROOT(directory)))
		return ANYCALL_UNFUSED;
	return inode_permission(anycall_idmap(mount), d_inode(directory), MAY_EXEC);
}

/*
 * After may_search(). Gives a reference, which keeps the dentry positive, or NULL.
 * The cache never has ".", ".." or a name with a slash.
 */
static __always_inline struct dentry *cached_child(struct dentry *directory,
						   const char *name, u32 length)
{
	struct qstr key = QSTR_INIT(name, length);
	struct dentry *child;
	unsigned int flags;

	key.hash = full_name_hash(directory, name, length);
	child = d_lookup(directory, &key);
	if (!child)
		return NULL;
	/* As in lookup_one_positive_unlocked(): this makes d_inode safe to read. */
	flags = smp_load_acquire(&child->d_flags);
	if (!d_flags_negative(flags) && !(flags & NEEDS_A_WALK))
		return child;
	dput(child);
	return NULL;
}

/* Moves PATH down to NAME. PATH holds its references whatever the result. */
static __always_inline long descend(struct path *path, const char *name)
{
	for (;;) {
		long err = may_search(path->mnt, path->dentry);
		const char *end = name;

		if (err)
			return err;
		while (*end && *end != '/')
			end++;
		if (end == name)
			return ANYCALL_UNFUSED;
		if (end != name + 1 || *name != '.') {
			struct dentry *child = cached_child(path->dentry, name, end - name);

			if (!child)
				return ANYCALL_UNFUSED;
			dput(path->dentry);
			path->dentry = child;
		}
		if (!*end)
			return 0;
		name = end + 1;
	}
}

/*
 * Finds a regular file by a relative NAME that is not empty. Gives 0 and a PATH to
 * put, a permission's error, or ANYCALL_UNFUSED.
 */
static __always_inline long find_cached_file(int dirfd, const char *name,
					     struct path *path)
{
	long err;

	if (*name == '/')
		return ANYCALL_UNFUSED;
	if (dirfd == AT_FDCWD) {
		get_fs_pwd(current->fs, path);
	} else {
		/* Unlike fdget(), this takes a descriptor that has O_PATH. */
		struct file *directory = fget_raw(dirfd);

		if (!directory)
			return ANYCALL_UNFUSED;
		*path = directory->f_path;
		path_get(path);
		fput(directory);
	}
	err = descend(path, name);
	if (!err && !d_is_reg(path->dentry))
		err = ANYCALL_UNFUSED;
	if (err)
		path_put(path);
	return err;
}

#endif /* ANYCALL_LOOKUP_H */
