// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * listxattrat() and getxattrat(), which Linux has only from 6.13. They are made
 * of the same lookup and VFS calls, so the same permissions and LSM hooks
 * apply.
 */
#include "internal.h"

#include <linux/fcntl.h>
#include <linux/file.h>
#include <linux/namei.h>
#include <linux/posix_acl.h>
#include <linux/posix_acl_xattr.h>
#include <linux/ptrace.h>
#include <linux/slab.h>
#include <linux/uaccess.h>
#include <linux/xattr.h>

#define KNOWN_FLAGS (AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH)

#ifdef HAVE_VFS_GET_ACL
static u32 id_for_caller(const struct path *path, const struct posix_acl_entry *entry)
{
	struct user_namespace *owner = i_user_ns(d_inode(path->dentry));
	void *idmap = anycall_idmap(path->mnt);

	if (entry->e_tag == ACL_USER)
		return from_kuid(current_user_ns(),
				 vfsuid_into_kuid(make_vfsuid(idmap, owner, entry->e_uid)));
	if (entry->e_tag == ACL_GROUP)
		return from_kgid(current_user_ns(),
				 vfsgid_into_kgid(make_vfsgid(idmap, owner, entry->e_gid)));
	return ACL_UNDEFINED_ID;
}

/*
 * An ACL has an interface and an LSM hook of its own. The kernel does not export
 * the encoder that its system calls use, which knows of ID-mapped mounts.
 */
static long get_acl_value(const struct path *path, const char *name, void *buffer,
			  size_t size)
{
	struct posix_acl *acl = vfs_get_acl(anycall_idmap(path->mnt), path->dentry, name);
	struct posix_acl_xattr_header *header = buffer;
	struct posix_acl_xattr_entry *entries;
	long length;
	int i;

	if (IS_ERR(acl))
		return PTR_ERR(acl);
	length = posix_acl_xattr_size(acl->a_count);
	if (size && length > size) {
		length = -ERANGE;
	} else if (size) {
		header->a_version = cpu_to_le32(POSIX_ACL_XATTR_VERSION);
		entries = buffer + sizeof(*header);
		for (i = 0; i < acl->a_count; i++) {
			entries[i].e_tag = cpu_to_le16(acl->a_entries[i].e_tag);
			entries[i].e_perm = cpu_to_le16(acl->a_entries[i].e_perm);
			entries[i].e_id = cpu_to_le32(id_for_caller(path, &acl->a_entries[i]));
		}
	}
	posix_acl_release(acl);
	return length;
}
#else
/* An ACL is an attribute like any other, but its IDs are the first namespace's. */
static long get_acl_value(const struct path *path, const char *name, void *buffer,
			  size_t size)
{
	long length = vfs_getxattr(anycall_idmap(path->mnt), path->dentry, name,
				   buffer, size);
	struct posix_acl_xattr_entry *entry;
	int count;

	if (length <= 0 || length > size)
		return length;
	entry = buffer + sizeof(struct posix_acl_xattr_header);
	for (count = posix_acl_xattr_count(length); count > 0; count--, entry++) {
		u32 id = le32_to_cpu(entry->e_id);

		if (le16_to_cpu(entry->e_tag) == ACL_USER)
			id = from_kuid(current_user_ns(), KUIDT_INIT(id));
		else if (le16_to_cpu(entry->e_tag) == ACL_GROUP)
			id = from_kgid(current_user_ns(), KGIDT_INIT(id));
		entry->e_id = cpu_to_le32(id);
	}
	return length;
}

static bool is_posix_acl_xattr(const char *name)
{
	return !strcmp(name, XATTR_NAME_POSIX_ACL_ACCESS) ||
	       !strcmp(name, XATTR_NAME_POSIX_ACL_DEFAULT);
}
#endif

/* Gets the attribute NAME, or the list of names if that is NULL. */
static long fetch(const struct path *path, const char *name, char *buffer,
		  size_t size)
{
	if (!name)
		return vfs_listxattr(path->dentry, buffer, size);
	if (is_posix_acl_xattr(name))
		return get_acl_value(path, name, buffer, size);
	return vfs_getxattr(anycall_idmap(path->mnt), path->dentry, name, buffer, size);
}

static long fetch_by_path(const struct pt_regs *regs, const char *name,
			  char *buffer, size_t size)
{
	unsigned int lookup = anycall_arg2(regs) & AT_SYMLINK_NOFOLLOW ? 0 : LOOKUP_FOLLOW;
	struct path path;
	long result;

	for (;; lookup |= LOOKUP_REVAL) {
		result = user_path_at(anycall_arg0(regs), (void __user *)anycall_arg1(regs),
				      lookup, &path);
		if (result)
			return result;
		result = fetch(&path, name, buffer, size);
		path_put(&path);
		if (!retry_estale(result, lookup))
			return result;
	}
}

static long fetch_by_descriptor(int fd, const char *name, char *buffer, size_t size)
{
	struct file *file = fget(fd);
	long result;

	if (!file)
		return -EBADF;
	result = fetch(&file->f_path, name, buffer, size);
	fput(file);
	return result;
}

static bool means_descriptor(const struct pt_regs *regs)
{
	const char __user *path = (void __user *)anycall_arg1(regs);
	char first;

	return (anycall_arg2(regs) & AT_EMPTY_PATH) &&
	       (!path || (!get_user(first, path) && !first));
}

static long query(const struct pt_regs *regs, const char *name, u64 address,
		  size_t size)
{
	char *buffer;
	long result;

	size = min_t(size_t, size, XATTR_SIZE_MAX);
	buffer = size ? kvzalloc(size, GFP_KERNEL) : NULL;
	if (size && !buffer)
		return -ENOMEM;

	if (means_descriptor(regs))
		result = fetch_by_descriptor(anycall_arg0(regs), name, buffer, size);
	else
		result = fetch_by_path(regs, name, buffer, size);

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
	if (anycall_arg2(regs) & ~KNOWN_FLAGS)
		return -EINVAL;
	return query(regs, NULL, anycall_arg3(regs), anycall_arg4(regs));
}

long anycall_own_getxattrat(const struct pt_regs *regs)
{
	char name[XATTR_NAME_MAX + 1];
	struct anycall_xattr_value value;
	long length;

	if (copy_from_user(&value, (void __user *)anycall_arg4(regs), sizeof(value)))
		return -EFAULT;
	if (value.flags || (anycall_arg2(regs) & ~KNOWN_FLAGS))
		return -EINVAL;
	length = strncpy_from_user(name, (void __user *)anycall_arg3(regs),
				   sizeof(name));
	if (length < 0)
		return length;
	if (length == 0 || length == sizeof(name))
		return -ERANGE;
	return query(regs, name, value.address, value.size);
}
