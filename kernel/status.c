// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * statx() for an open file, or one name in an open directory, from the window and
 * into it. That needs no path walk, and no page to copy the name to. The search
 * permission, the revalidation and the LSM hooks are the same. Whatever would make
 * a walk do more, such as a mount point or "..", is left to the system call.
 */
#include "internal.h"

#include <linux/fcntl.h>
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/stat.h>

#include "lookup.h"

#define BY_NAME (AT_SYMLINK_NOFOLLOW | AT_NO_AUTOMOUNT)
#define FIELDS (STATX_BASIC_STATS | STATX_BTIME)

static void put_time(struct statx_timestamp *to, const struct timespec64 *time)
{
	*to = (struct statx_timestamp) { time->tv_sec, time->tv_nsec };
}

static __always_inline void put_status(struct statx *to, const struct kstat *stat)
{
	to->stx_mask = stat->result_mask & FIELDS;
	to->stx_blksize = stat->blksize;
	to->stx_attributes = stat->attributes & ~STATX_ATTR_INTERNAL_MASK;
	to->stx_attributes_mask = (stat->attributes_mask | STATX_ATTR_MOUNT_ROOT) &
				  ~STATX_ATTR_INTERNAL_MASK;
	to->stx_nlink = stat->nlink;
	to->stx_uid = from_kuid_munged(current_user_ns(), stat->uid);
	to->stx_gid = from_kgid_munged(current_user_ns(), stat->gid);
	to->stx_mode = stat->mode;
	to->stx_ino = stat->ino;
	to->stx_size = stat->size;
	to->stx_blocks = stat->blocks;
	put_time(&to->stx_atime, &stat->atime);
	put_time(&to->stx_btime, &stat->btime);
	put_time(&to->stx_ctime, &stat->ctime);
	put_time(&to->stx_mtime, &stat->mtime);
	to->stx_rdev_major = MAJOR(stat->rdev);
	to->stx_rdev_minor = MINOR(stat->rdev);
	to->stx_dev_major = MAJOR(stat->dev);
	to->stx_dev_minor = MINOR(stat->dev);
}

static bool is_one_step_down(const char *name, size_t length)
{
	bool dots = length <= 2 && name[0] == '.' && name[length - 1] == '.';

	return !dots && !memchr(name, '/', length);
}

static __always_inline long stat_path(const struct path *path, int flags, u32 mask,
				      struct statx *status)
{
	struct kstat stat __uninitialized;
	int err = vfs_getattr(path, &stat, mask, flags);

	if (err)
		return err;
	if (path->dentry == path->mnt->mnt_root)
		stat.attributes |= STATX_ATTR_MOUNT_ROOT;
	put_status(status, &stat);
	return 0;
}

static __always_inline long stat_child(const struct path *directory, const char *name,
				       int length, u32 mask, struct statx *status)
{
	struct path path = { .mnt = directory->mnt };
	long result = may_search(directory->mnt, directory->dentry);

	if (!result)
		path.dentry = cached_child(directory->dentry, name, length);
	else if (result != ANYCALL_UNFUSED)
		return result;
	if (!path.dentry) {
		if (!d_can_lookup(directory->dentry) || !is_one_step_down(name, length))
			return ANYCALL_UNFUSED;
		path.dentry = anycall_lookup_child(directory, name, length);
		if (IS_ERR(path.dentry))
			return PTR_ERR(path.dentry);
	}
	result = d_managed(path.dentry) ? ANYCALL_UNFUSED :
					  stat_path(&path, BY_NAME, mask, status);
	dput(path.dentry);
	return result;
}

static noinline long stat_file(struct file *file, u32 mask, struct statx *status)
{
	return stat_path(&file->f_path, AT_EMPTY_PATH, mask, status);
}

long anycall_status(struct anycall_run *run, int dirfd, u64 name, int flags,
		    u32 mask, u64 buffer)
{
	struct statx *status = anycall_window_place(run->window, buffer,
						    sizeof(*status));
	long length, result;
	struct fd opened;

	if ((mask & ~FIELDS) || !status || !IS_ALIGNED(buffer, __alignof__(*status)))
		return ANYCALL_UNFUSED;
	length = anycall_fetch_name(run, name);
	if (length < 0 || flags != (length ? BY_NAME : AT_EMPTY_PATH) || *run->name == '/')
		return ANYCALL_UNFUSED;
	if (!length && dirfd == ANYCALL_HELD_FD && run->held)
		return stat_file(run->held, mask, status);

	opened = fdget(dirfd);
	if (!fd_file(opened))
		return ANYCALL_UNFUSED;
	if (length)
		result = stat_child(&fd_file(opened)->f_path, run->name, length, mask,
				    status);
	else
		result = stat_file(fd_file(opened), mask, status);
	fdput(opened);
	/* The system call can try again, and can automount a missing name. */
	return result == -ESTALE || result == -ENOENT ? ANYCALL_UNFUSED : result;
}
