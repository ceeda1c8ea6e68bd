/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Open, read and close without a descriptor: the run holds the file, and reads
 * go straight into the window. They stay three kernel calls, so that a program
 * that wants a second read need not open the file again, and each is granted,
 * counted and checked as the system call that it stands for. They are inline for
 * the same reason as enter() in entry.c.
 */
#ifndef ANYCALL_HELD_H
#define ANYCALL_HELD_H

#include "internal.h"

#include <linux/fcntl.h>
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/fsnotify.h>
#include <linux/magic.h>
#include <linux/namei.h>
#include <linux/security.h>

#include "lookup.h"

#define HOLDING_FLAGS (O_RDONLY | O_CLOEXEC | O_LARGEFILE | O_NOATIME | \
		       O_NOCTTY | O_NOFOLLOW | O_NONBLOCK)

/*
 * kernel_read() warns of a file with a read method, and never says ESPIPE. On
 * Linux 6.1, virtiofs would want one atomic allocation for all that it reads.
 */
static inline bool can_hold(struct file *file)
{
	return S_ISREG(file_inode(file)->i_mode) && (file->f_mode & FMODE_PREAD) &&
	       file->f_op->read_iter && !file->f_op->read &&
	       d_real_inode(file->f_path.dentry)->i_sb->s_magic != FUSE_SUPER_MAGIC;
}

/* fput() alone would wait for the end of the run. */
static __always_inline void put_now(struct file *file)
{
	if (static_branch_unlikely(&anycall_close_is_deferred)) {
		fput(file);
		anycall_finish_closing();
	} else {
		__fput_sync(file);
	}
}

/* As close() does it. */
static inline int close_now(struct file *file)
{
	int err = filp_close(get_file(file), current->files);

	put_now(file);
	return err;
}

/* The kernels that defer a close also leave this event to the opener. */
static __always_inline void notify_open(struct file *file)
{
	if (static_branch_unlikely(&anycall_close_is_deferred))
		fsnotify_open(file);
}

static inline int give_descriptor(struct file *file, int flags)
{
	int fd = get_unused_fd_flags(flags);

	if (fd < 0)
		close_now(file);
	else
		fd_install(fd, file);
	return fd;
}

/* The end of each fused open. */
static __always_inline long keep_open(struct anycall_run *run, struct file *file,
				      int flags, bool may_hold)
{
	notify_open(file);
	if (!may_hold || run->held || !can_hold(file))
		return give_descriptor(file, flags);
	run->held = file;
	return ANYCALL_HELD_FD;
}

/*
 * What is left of an open for reading once a regular file has been found, as in
 * do_open() and in nfsd: the permission, the open with its LSM hook and events,
 * and the hook after it.
 */
static __always_inline struct file *open_found(const struct path *path, int flags)
{
#ifdef HAVE_FILE_POST_OPEN
	struct file *file;
	int err;

	err = inode_permission(anycall_idmap(path->mnt), d_inode(path->dentry),
			       MAY_OPEN | MAY_READ);
	if (err)
		return ERR_PTR(err);
	file = dentry_open(path, flags & ~O_CLOEXEC, current_cred());
	if (IS_ERR(file))
		return file;
	err = security_file_post_open(file, MAY_READ);
	if (!err)
		return file;
	put_now(file);
	return ERR_PTR(err);
#else
	return file_open_root(path, "", flags, 0);
#endif
}

/*
 * An inode keeps its type, so nothing can take the file's place after the test.
 * A device, O_NOATIME and a file system that revalidates each need more checks.
 * file_open_root() makes them all, and with an empty name opens the path itself.
 */
static __always_inline struct file *open_if_regular(const struct path *path, int flags,
						    bool block_devices)
{
	umode_t mode = d_inode(path->dentry)->i_mode;

	if (!S_ISREG(mode) && !(block_devices && S_ISBLK(mode)))
		return ERR_PTR(-ANYCALL_EFTYPE);
	flags |= O_LARGEFILE;
	if (S_ISBLK(mode) || (flags & O_NOATIME) ||
	    (READ_ONCE(path->dentry->d_flags) & REVALIDATES))
		return file_open_root(path, "", flags, 0);
	return open_found(path, flags);
}

/* Opens run->name, or gives ANYCALL_UNFUSED. */
static __always_inline long open_cached(struct anycall_run *run, int dirfd, int flags,
					bool may_hold)
{
	struct file *file;
	struct path path;
	long err = find_cached_file(&run->trail, dirfd, run->name, &path.dentry);

	if (err)
		return err;
	path.mnt = run->trail.mount;
	file = open_if_regular(&path, flags, false);
	dput(path.dentry);
	if (!IS_ERR(file))
		return keep_open(run, file, flags, may_hold);
	/* A path walk knows how to try again. */
	err = PTR_ERR(file);
	return err == -ESTALE || err == -EOPENSTALE ? ANYCALL_UNFUSED : err;
}

static __always_inline long anycall_held_open(struct anycall_run *run, int dirfd,
					      u64 path, int flags)
{
	struct file *file;
	long result;

	if (run->held || (flags & ~HOLDING_FLAGS) || anycall_fetch_name(run, path) <= 0)
		return ANYCALL_UNFUSED;
	result = open_cached(run, dirfd, flags, true);
	/* file_open_root() would take another directory for "/". */
	if (result != ANYCALL_UNFUSED || dirfd != AT_FDCWD)
		return result;
	anycall_drop_trail(&run->trail);
	file = filp_open(run->name, flags | O_LARGEFILE, 0);
	return IS_ERR(file) ? PTR_ERR(file) : keep_open(run, file, flags, true);
}

/* This never falls back on the system call, which would open anything. */
static __always_inline long anycall_regular_open(struct anycall_run *run, int dirfd,
						 u64 name, int flags,
						 bool block_devices, bool may_hold)
{
	bool fetched = anycall_fetch_name(run, name) > 0;
	unsigned int lookup = LOOKUP_FOLLOW;
	struct file *file;
	struct path path;
	int err;

	if (flags & ~ANYCALL_REGULAR_FLAGS)
		return -EINVAL;
	if (fetched) {
		long result = open_cached(run, dirfd, flags, may_hold);

		if (result != ANYCALL_UNFUSED)
			return result;
	}
	anycall_drop_trail(&run->trail);
retry:
	if (fetched && dirfd == AT_FDCWD)
		err = kern_path(run->name, lookup, &path);
	else
		err = user_path_at(dirfd, u64_to_user_ptr(name), lookup, &path);
	if (err)
		return err;
	file = open_if_regular(&path, flags, block_devices);
	path_put(&path);
	if (IS_ERR(file)) {
		if (!retry_estale(PTR_ERR(file), lookup))
			return PTR_ERR(file);
		lookup |= LOOKUP_REVAL;
		goto retry;
	}
	return keep_open(run, file, flags, may_hold);
}

static __always_inline long anycall_held_pread(struct anycall_run *run, u64 buffer,
					       u64 count, loff_t offset)
{
	void *place = anycall_window_place(run->window, buffer, count);

	if (offset < 0)
		return -EINVAL;
	return place ? kernel_read(run->held, place, count, &offset) : -EFAULT;
}

/* No other task has the file, so its position needs no lock. */
static __always_inline long anycall_held_read(struct anycall_run *run, u64 buffer,
					      u64 count)
{
	void *place = anycall_window_place(run->window, buffer, count);
	loff_t position = run->held->f_pos;
	long result;

	if (!place)
		return -EFAULT;
	result = kernel_read(run->held, place, count, &position);
	if (result >= 0)
		run->held->f_pos = position;
	return result;
}

static __always_inline long anycall_held_close(struct anycall_run *run)
{
	struct file *file = run->held;

	run->held = NULL;
	/* For a regular file, filp_close() only flushes and drops POSIX locks. */
	if (file->f_op->flush || locks_inode_context(file_inode(file)))
		return close_now(file);
	put_now(file);
	return 0;
}

#endif /* ANYCALL_HELD_H */
