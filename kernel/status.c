// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * statx() for one name in an open directory, from the window and into it. That
 * needs no path walk, and no page to copy the name to. The search permission,
 * the revalidation and the LSM hooks are the same. Whatever would make a walk do
 * more, such as a mount point or "..", is left to the system call.
 */
#include "internal.h"

#include <linux/fcntl.h>
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/stat.h>

#define FLAGS (AT_SYMLINK_NOFOLLOW | AT_NO_AUTOMOUNT)
#define FIELDS (STATX_BASIC_STATS | STATX_BTIME)

static void put_time(struct statx_timestamp *to, const struct timespec64 *time)
{
	*to = (struct statx_timestamp) { time->tv_sec, time->tv_nsec };
}

static void put_status(struct statx *to, const struct kstat *stat)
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

static long describe(const struct path *directory, const char *name, int length,
		     u32 mask, struct statx *status)
{
	struct path path = { .mnt = directory->mnt };
	struct kstat stat __uninitialized;
	long result = ANYCALL_UNFUSED;

	path.dentry = anycall_lookup_child(directory, name, length);
	if (IS_ERR(path.dentry))
		return PTR_ERR(path.dentry);
	if (!d_managed(path.dentry))
		result = vfs_getattr(&path, &stat, mask, FLAGS);
	dput(path.dentry);
	if (!result)
		put_status(status, &stat);
	return result;
}

long anycall_status_by_name(struct anycall_run *run, int dirfd, u64 name,
			    int flags, u32 mask, u64 buffer)
{
	struct statx *status = anycall_window_place(run->window, buffer,
						    sizeof(*status));
	long length, result = ANYCALL_UNFUSED;
	struct fd directory;

	if (flags != FLAGS || (mask & ~FIELDS) || !status ||
	    !IS_ALIGNED(buffer, __alignof__(*status)))
		return ANYCALL_UNFUSED;
	length = anycall_fetch_name(run, name);
	if (length <= 0 || !is_one_step_down(run->name, length))
		return ANYCALL_UNFUSED;

	directory = fdget(dirfd);
	if (fd_file(directory) && d_can_lookup(fd_file(directory)->f_path.dentry))
		result = describe(&fd_file(directory)->f_path, run->name, length,
				  mask, status);
	fdput(directory);
	/* The system call can try again, and can automount a missing name. */
	return result == -ESTALE || result == -ENOENT ? ANYCALL_UNFUSED : result;
}
