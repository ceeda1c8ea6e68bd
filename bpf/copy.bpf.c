// SPDX-License-Identifier: GPL-2.0 OR MIT
// A step copies a small file, or a piece of a large one.
#include "bpf/copy.h"

#include "bpf/anycall.h"
#include "bpf/calls_write.h"

enum {
    UNFINISHED = 1,
    NOT_ORDINARY = -ENOEXEC,
    OPEN_FLAGS = O_NOFOLLOW | O_NOCTTY | O_CLOEXEC,
    MAX_PIECE = 2 * 1024 * 1024,
    LABEL_NAME_BYTES = sizeof "security.selinux",
};

AC_INLINE bool is_ordinary(const struct copy_window* window) {
    const struct statx* status = &window->status;
    return (status->stx_mode & ~0777) == S_IFREG && status->stx_size <= COPY_MAX_FILE_BYTES &&
           (status->stx_nlink == 1 || !(window->request.flags & COPY_LINKS));
}

// Returns 1 for a file with a security label, and 0 for one with no attributes at all.
AC_INLINE long list_attributes(struct ac_run* run, struct copy_window* window) {
    __u64* names = window->attribute_names;
    const long size = ac_listxattrat(run, window->from, window->empty, AT_EMPTY_PATH, (char*)names,
                                     sizeof window->attribute_names);
    if (size <= 0) return size == -EOPNOTSUPP ? 0 : size;
    // "security" and ".selinux"
    const bool is_label = names[0] == 0x7974697275636573 && names[1] == 0x78756e696c65732e;
    return size == LABEL_NAME_BYTES && is_label ? 1 : NOT_ORDINARY;
}

// Of the source, which is open. Returns as list_attributes does.
AC_INLINE long examine(struct ac_run* run, struct copy_window* window) {
    const struct statx* status = &window->status;
    const long result = ac_fused_fstatx(run, window->from, STATX_BASIC_STATS, &window->status);
    if (result < 0) return result;
    if (!is_ordinary(window)) return NOT_ORDINARY;
    if (status->stx_blocks < status->stx_size / 512 &&
        ac_lseek(run, window->from, 0, SEEK_HOLE) != (long)status->stx_size) {
        return NOT_ORDINARY;
    }
    return window->request.flags & COPY_ATTRIBUTES ? list_attributes(run, window) : 0;
}

AC_INLINE long copy_label(struct ac_run* run, struct copy_window* window) {
    const char* name = (const char*)window->attribute_names;
    const long size = ac_getxattrat(run, window->from, window->empty, AT_EMPTY_PATH, name,
                                    window->buffer, 4096, &window->scratch);
    if (size < 0) return size;
    return ac_fsetxattr(run, window->to, name, ac_address(run, window->buffer), size);
}

// Even opening a device may set it going, and one may be mounted on the name of a regular file.
AC_INLINE long open_source(struct ac_run* run, struct copy_window* window,
                           const struct copy_item* item, const char* name) {
    const int flags = O_RDONLY | O_NONBLOCK | OPEN_FLAGS;
    if (item->flags & COPY_LISTED_AS_REGULAR && !window->lacks_openat2) {
        window->how.flags = flags;
        window->how.resolve = RESOLVE_NO_XDEV;
        const long fd = AC_CALL(run, openat2, item->from, ac_address(run, name),
                                ac_address(run, &window->how), sizeof window->how);
        if (fd != -ENOSYS && fd != -EPERM) return fd;
        window->lacks_openat2 = true;
    }
    const long found = ac_fused_statx(run, item->from, name, AT_SYMLINK_NOFOLLOW | AT_NO_AUTOMOUNT,
                                      STATX_BASIC_STATS, &window->status);
    if (found < 0) return found;
    return is_ordinary(window) ? ac_openat(run, item->from, name, flags, 0) : NOT_ORDINARY;
}

AC_INLINE void take_metadata(const struct copy_window* window, struct copy_metadata* metadata) {
    const struct statx* status = &window->status;
    metadata->times[0] = status->stx_atime.tv_sec;
    metadata->times[1] = status->stx_atime.tv_nsec;
    metadata->times[2] = status->stx_mtime.tv_sec;
    metadata->times[3] = status->stx_mtime.tv_nsec;
    metadata->user = status->stx_uid;
    metadata->group = status->stx_gid;
    metadata->mode = (status->stx_mode & window->request.final_mask) | window->request.final_bits;
}

AC_INLINE bool changes_owner(__u32 flags, const struct copy_item* item) {
    return flags & COPY_OWNER &&
           (item->metadata.user != item->new_user || item->metadata.group != item->new_group);
}

// A file that has the right owner from the start can have the right mode too.
AC_INLINE long create(struct ac_run* run, struct copy_window* window, struct copy_item* item,
                      const char* name) {
    const struct copy_request* request = &window->request;
    __u32 mode = window->status.stx_mode & request->create_mask;
    take_metadata(window, &item->metadata);
    window->file_flags = request->flags;
    if (request->flags & COPY_MODE && item->flags & COPY_OBEYS_UMASK &&
        !changes_owner(request->flags, item) && !(item->metadata.mode & request->umask)) {
        mode = item->metadata.mode;
        window->file_flags &= ~COPY_MODE;
    }
    return ac_openat(run, item->to, name, O_WRONLY | O_CREAT | O_EXCL | OPEN_FLAGS, mode);
}

AC_INLINE long open_both(struct ac_run* run, struct copy_window* window, struct copy_item* item) {
    const char* name = &window->names[ac_index(item->name, COPY_NAME_BYTES)];
    const long from = open_source(run, window, item, name);
    if (from < 0) return from;
    window->from = (__s32)from;
    const long has_label = examine(run, window);
    const long to = has_label < 0 ? has_label : create(run, window, item, name);
    if (to < 0) {
        ac_close(run, (int)from);
        return to;
    }
    window->to = (__s32)to;
    window->is_open = true;
    return has_label && window->request.flags & COPY_LABEL ? copy_label(run, window) : 0;
}

// A short count that ends at the file's size is its end. Where the size lies, only a read of
// nothing is.
AC_INLINE long copy_piece(struct ac_run* run, struct copy_window* window, struct copy_item* item) {
    const struct statx* status = &window->status;
    const __u64 device = (__u64)status->stx_dev_major << 32 | status->stx_dev_minor;
    if (window->request.flags & COPY_OFFLOAD && item->size < status->stx_size &&
        (window->no_offload[0] != device || window->no_offload[1] != item->to_device)) {
        const long count =
            ac_copy_file_range(run, window->from, &item->size, window->to, MAX_PIECE);
        if (count > 0) return count < MAX_PIECE && item->size == status->stx_size ? 0 : UNFINISHED;
        if (count == -EINTR) return count;
        window->no_offload[0] = device;
        window->no_offload[1] = item->to_device;
    }
    const __s64 offset = (__s64)item->size;
    const long got = ac_pread(run, window->from, window->buffer, COPY_BUFFER_BYTES, offset);
    if (got <= 0) return got;
    const long put = ac_pwrite(run, window->to, ac_address(run, window->buffer), got, offset);
    if (put != got) return put < 0 ? put : -ENOSPC;
    item->size += got;
    return got < COPY_BUFFER_BYTES && item->size == status->stx_size ? 0 : UNFINISHED;
}

AC_INLINE long set_owner(struct ac_run* run, __u32 flags, int fd, const struct copy_item* item) {
    const struct copy_metadata* wanted = &item->metadata;
    const long both = ac_fchown(run, fd, wanted->user, wanted->group);
    if (both != -EPERM || !(flags & COPY_OWNER_IF_ALLOWED)) return both;
    const long group = ac_fchown(run, fd, ~0U, wanted->group);
    return group == -EPERM ? 0 : group;
}

AC_INLINE long set_metadata(struct ac_run* run, __u32 flags, int fd, const struct copy_item* item) {
    long result = flags & COPY_TIMES ? ac_futimens(run, fd, item->metadata.times) : 0;
    if (result == 0 && changes_owner(flags, item)) result = set_owner(run, flags, fd, item);
    if (result == 0 && flags & COPY_MODE) result = ac_fchmod(run, fd, item->metadata.mode);
    return result;
}

AC_INLINE long copy_file(struct ac_run* run, struct copy_window* window, struct copy_item* item) {
    long result = window->is_open ? 0 : open_both(run, window, item);
    if (!window->is_open) return result;
    if (result == 0) result = copy_piece(run, window, item);
    if (result == UNFINISHED) return result;
    if (result == 0) result = set_metadata(run, window->file_flags, window->to, item);
    const long closed = ac_close(run, window->to);
    ac_close(run, window->from);
    window->is_open = false;
    if (result == 0) result = closed;
    item->result = result == -EINTR ? COPY_INTERRUPTED : COPY_FAILED;
    return result;
}

AC_INLINE int step(struct ac_run* run, struct copy_window* window) {
    if (window->next >= window->count || window->next >= COPY_MAX_ITEMS) return AC_DONE;
    struct copy_item* item = &window->items[ac_index(window->next, COPY_MAX_ITEMS)];

    long result = NOT_ORDINARY;
    if (!(item->flags & COPY_FINISHES_DIRECTORY)) {
        result = copy_file(run, window, item);
    } else if (window->not_done == 0) {
        result = set_metadata(run, window->request.flags, item->to, item);
    }
    if (result == UNFINISHED) return AC_NEXT;
    if (result == -EINTR && item->result == COPY_LEFT) return AC_AGAIN;
    if (result == 0) {
        item->result = COPY_DONE;
    } else {
        window->not_done++;
    }
    window->next++;
    return result == -EINTR ? AC_AGAIN : AC_NEXT;
}

AC_WRITES_WITH(openat, openat2, close, statx, lseek, listxattrat, getxattrat, pread64, pwrite64,
               copy_file_range, fsetxattr, fchown, fchmod, utimensat)
AC_PROGRAM(copy, struct copy_window, step)
