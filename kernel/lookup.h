/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Lookups that the dentry cache answers by itself. They need no page to copy the
 * name to, which is a third of the cost of a path walk. Each directory on the way
 * gets the search permission's check and its LSM hook, as in may_lookup().
 *
 * A run keeps the directories of its last path, as a trail. The next path nearly
 * always shares them, and then only checks that each is still in its place. That
 * writes to no dentry that the threads share, which a new reference would.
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
#include <linux/mount.h>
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

static __always_inline void shorten_trail(struct anycall_trail *trail, u32 length)
{
	while (trail->length > length)
		dput(trail->directories[--trail->length]);
}

/* A trail keeps its mount busy, so it must not outlast a close or a long sleep. */
static inline void anycall_drop_trail(struct anycall_trail *trail)
{
	if (likely(!trail->length))
		return;
	shorten_trail(trail, 0);
	mntput(trail->mount);
}

/* This only compares pointers, so another thread may be changing START. */
static __always_inline bool starts_at(const struct anycall_trail *trail,
				      const struct path *start)
{
	return trail->length && trail->directories[0] == READ_ONCE(start->dentry) &&
	       trail->mount == READ_ONCE(start->mnt);
}

/* Takes over the references of START. */
static inline void restart_trail(struct anycall_trail *trail, const struct path *start)
{
	anycall_drop_trail(trail);
	trail->mount = start->mnt;
	trail->directories[0] = start->dentry;
	trail->length = 1;
}

/* Returns false for a bad descriptor. */
static __always_inline bool start_trail(struct anycall_trail *trail, int dirfd)
{
	struct file *directory;
	struct path start;

	if (dirfd == AT_FDCWD) {
		struct fs_struct *fs = current->fs;
		unsigned int seq = raw_seqcount_begin(anycall_fs_seqcount(fs));

		if (!starts_at(trail, &fs->pwd) ||
		    read_seqcount_retry(anycall_fs_seqcount(fs), seq)) {
			get_fs_pwd(fs, &start);
			restart_trail(trail, &start);
		}
		return true;
	}
	/* Unlike fdget(), this takes a descriptor that has O_PATH. */
	directory = fget_raw(dirfd);
	if (!directory)
		return false;
	if (!starts_at(trail, &directory->f_path)) {
		path_get(&directory->f_path);
		restart_trail(trail, &directory->f_path);
	}
	fput(directory);
	return true;
}

/*
 * If cached_child() would now find CHILD for what comes before the first slash in
 * PATH, gives what follows that slash, and otherwise NULL. As in __d_lookup_rcu(),
 * a name that is being changed still ends in a NUL, and d_seq tells of the change.
 */
static __always_inline const char *skip_name_of(struct dentry *child,
						const struct dentry *directory,
						const char *path)
{
	const char *name;
	unsigned int seq;
	bool found;
	char next;

	rcu_read_lock();
	seq = raw_seqcount_begin(&child->d_seq);
	/* Pairs with the release in __d_alloc(), which follows the name's NUL. */
	name = smp_load_acquire(&child->d_name.name);
	while ((next = READ_ONCE(*name++)) && next == *path)
		path++;
	found = !next && *path == '/' && READ_ONCE(child->d_parent) == directory &&
		!d_unhashed(child) && !(READ_ONCE(child->d_flags) & NEEDS_A_WALK) &&
		!read_seqcount_retry(&child->d_seq, seq);
	rcu_read_unlock();
	return found ? path + 1 : NULL;
}

/*
 * Finds a regular file by a relative NAME. Gives a permission's
 * error, ANYCALL_UNFUSED, or 0 and a dentry to put, which is on the trail's mount.
 */
static __always_inline long find_cached_file(struct anycall_trail *trail, int dirfd,
					     const char *name, struct dentry **file)
{
	struct dentry *child;
	const char *end;
	u32 level = 1;

	if (!start_trail(trail, dirfd))
		return ANYCALL_UNFUSED;
	for (;;) {
		struct dentry *directory = trail->directories[level - 1];
		long err;

		/* After a last slash, the directory itself is meant, and is not searched. */
		if (!*name || *name == '/')
			return ANYCALL_UNFUSED;
		err = may_search(trail->mount, directory);
		if (err)
			return err;
		/* The same check again would have the same answer. */
		while (name[0] == '.' && name[1] == '/')
			name += 2;
		end = level < trail->length ?
		      skip_name_of(trail->directories[level], directory, name) : NULL;
		if (end) {
			name = end;
			level++;
			continue;
		}

		for (end = name; *end && *end != '/';)
			end++;
		child = end == name ? NULL : cached_child(directory, name, end - name);
		if (!child)
			return ANYCALL_UNFUSED;
		if (!*end || !d_can_lookup(child) || level == ANYCALL_TRAIL_LENGTH)
			break;
		shorten_trail(trail, level);
		trail->directories[level++] = child;
		trail->length = level;
		name = end + 1;
	}
	if (*end || !d_is_reg(child)) {
		dput(child);
		return ANYCALL_UNFUSED;
	}
	*file = child;
	return 0;
}

#endif /* ANYCALL_LOOKUP_H */
