// SPDX-License-Identifier: GPL-2.0 OR MIT
// Turns one directory record into an entry, or into a part of its directory's totals.
#pragma once

#include "bpf/calls.h"
#include "bpf/walk.h"
#include "bpf/walk_attributes.h"

enum walk_outcome { WALK_DESCRIBED, WALK_INTERRUPTED, WALK_NO_ROOM };

// d_type values, which are also the top four bits of a mode.
enum { WALK_UNKNOWN = 0, WALK_DIR = 4, WALK_REG = 8, WALK_LNK = 10 };

AC_INLINE struct ac_record* walk_record_at(struct walk_window* window, __u32 offset) {
    return ac_record_at(window->names, offset, WALK_NAME_BYTES);
}

AC_INLINE bool walk_leaves_out(__u32 flags, const struct ac_record* record) {
    if (record->type == WALK_LEFT_OUT) return true;
    if (flags & WALK_OPERANDS) return false;
    if (record->ino == 0 && !(flags & WALK_INODE_ZERO)) return true;
    if (record->name[0] != '.') return false;
    return !(flags & (ac_is_dot_or_dotdot(record->name) ? WALK_DOTS : WALK_HIDDEN));
}

AC_INLINE bool walk_wants_status(const struct walk_request* request,
                                 const struct ac_record* record) {
    const __u32 type = record->type & 15;
    if (request->stat_types >> type & 1) return true;
    return (request->flags & WALK_RECURSE) && (type == WALK_DIR || type == WALK_UNKNOWN) &&
           !ac_is_dot_or_dotdot(record->name);
}

AC_INLINE __u32 walk_device(__u32 major_number, __u32 minor_number) {
    return major_number << 20 | minor_number;
}

AC_INLINE void walk_copy_status(struct walk_entry* entry, const struct statx* status, __u32 which) {
    const struct statx_timestamp* time = which == WALK_ATIME   ? &status->stx_atime
                                         : which == WALK_CTIME ? &status->stx_ctime
                                         : which == WALK_BTIME ? &status->stx_btime
                                                               : &status->stx_mtime;
    entry->ino = status->stx_ino;
    entry->size = status->stx_size;
    entry->blocks = status->stx_blocks;
    entry->seconds = time->tv_sec;
    entry->nanoseconds = time->tv_nsec;
    entry->nlink = status->stx_nlink;
    entry->uid = status->stx_uid;
    entry->gid = status->stx_gid;
    entry->dev = walk_device(status->stx_dev_major, status->stx_dev_minor);
    entry->rdev = walk_device(status->stx_rdev_major, status->stx_rdev_minor);
    entry->mode = status->stx_mode;
    entry->flags |= WALK_HAS_STATUS;
    if (which != WALK_BTIME || (status->stx_mask & STATX_BTIME)) entry->flags |= WALK_HAS_TIME;
    if (status->stx_attributes & STATX_ATTR_MOUNT_ROOT) entry->flags |= WALK_BOUNDARY;
}

// Returns false if it was interrupted.
AC_INLINE bool walk_stat(struct ac_run* run, int fd, const char* name, struct walk_entry* entry) {
    struct walk_window* window = (struct walk_window*)run->window;
    struct statx* status = (struct statx*)window->status;
    const int no_follow = AT_NO_AUTOMOUNT | AT_SYMLINK_NOFOLLOW;
    const __u32 mask = window->request.stat_mask;
    const bool follow = (window->request.flags & WALK_FOLLOW) &&
                        (entry->type == WALK_LNK || entry->type == WALK_UNKNOWN);

    long result = ac_fused_statx(run, fd, name, follow ? AT_NO_AUTOMOUNT : no_follow, mask, status);
    if (result == -EINTR) return false;
    entry->error = (__u16)-result;
    if (follow) entry->flags |= WALK_BOUNDARY;
    if (follow && result == 0 && status->stx_mode >> 12 != WALK_DIR &&
        (window->request.flags & WALK_ONLY_TO_DIRECTORIES)) {
        result = ac_statx(run, fd, name, no_follow, mask, status);
        entry->error = (__u16)-result;
    } else if (follow && result < 0) {
        result = ac_statx(run, fd, name, no_follow, mask, status);
        if (result == 0) entry->flags |= WALK_BROKEN_LINK;
    }
    if (result == 0) walk_copy_status(entry, status, window->request.time);
    return result != -EINTR;
}

// Returns false if it was interrupted.
AC_INLINE bool walk_read_link(struct ac_run* run, int fd, const char* name,
                              struct walk_entry* entry) {
    struct walk_window* window = (struct walk_window*)run->window;
    char* target = &window->text[ac_index(window->text_bytes, WALK_TEXT_BYTES)];
    const long length = ac_readlinkat(run, fd, name, target, WALK_TARGET_BYTES - 1);
    if (length < 0) {
        entry->target_error = (__u16)-length;
        return length != -EINTR;
    }
    entry->target_length = (__u16)length;
    walk_keep_text(window, length);
    if (!(window->request.flags & WALK_TARGET_MODE)) return true;

    struct statx* status = (struct statx*)window->status;
    const long result = ac_statx(run, fd, name, AT_NO_AUTOMOUNT, STATX_TYPE | STATX_MODE, status);
    if (result == 0) entry->target_mode = status->stx_mode;
    return result != -EINTR;
}

// Huge files go to the driver, whose sums stop at the largest number instead of wrapping.
AC_INLINE bool walk_try_to_sum(struct walk_directory* directory, const struct walk_entry* entry,
                               __u32 flags) {
    const __u32 type = entry->mode >> 12;
    if (!(flags & WALK_SUM) || entry->error || type == WALK_DIR || entry->dev != directory->dev ||
        (entry->nlink > 1 && !(flags & WALK_SUM_LINKED)) || (entry->size | entry->blocks) >> 40) {
        return false;
    }
    struct walk_totals* totals = &directory->totals;
    if (totals->count++ == 0 || entry->seconds > totals->seconds ||
        (entry->seconds == totals->seconds && entry->nanoseconds > totals->nanoseconds)) {
        totals->seconds = entry->seconds;
        totals->nanoseconds = entry->nanoseconds;
    }
    totals->blocks += entry->blocks;
    if (type == WALK_REG || type == WALK_LNK) totals->bytes += entry->size;
    return true;
}

// Describes the record at directory->next_record, and leaves it to the caller to move past it.
AC_INLINE enum walk_outcome walk_describe(struct ac_run* run, struct walk_directory* directory) {
    struct walk_window* window = (struct walk_window*)run->window;
    const struct ac_record* record = walk_record_at(window, directory->next_record);
    const __u32 flags = window->request.flags;
    if (walk_leaves_out(flags, record)) return WALK_DESCRIBED;
    if (flags & WALK_NAMES_ONLY) {
        // Holds a place for it, so that the job starts no more roots than it can describe.
        window->entry_count++;
        window->seen++;
        return WALK_DESCRIBED;
    }
    if (window->entry_count >= WALK_MAX_ENTRIES ||
        window->text_bytes > WALK_TEXT_BYTES - WALK_TARGET_BYTES - WALK_CONTEXT_BYTES) {
        return WALK_NO_ROOM;
    }

    struct walk_entry* entry = &window->entries[ac_index(window->entry_count, WALK_MAX_ENTRIES)];
    __builtin_memset(entry, 0, sizeof *entry);
    entry->ino = record->ino;
    entry->type = record->type;
    entry->name = directory->next_record + (__u32)offsetof(struct ac_record, name);
    entry->text = window->text_bytes;
    entry->directory = WALK_NONE;
    if (walk_wants_status(&window->request, record) &&
        !walk_stat(run, directory->fd, record->name, entry)) {
        return WALK_INTERRUPTED;
    }

    const __u32 type = entry->mode >> 12;
    if (type == WALK_LNK && (flags & WALK_LINK_TARGET) &&
        !walk_read_link(run, directory->fd, record->name, entry)) {
        return WALK_INTERRUPTED;
    }
    const int how = (flags & WALK_FOLLOW) && type != WALK_LNK ? 0 : AT_SYMLINK_NOFOLLOW;
    if ((flags & WALK_ATTRIBUTES) && (entry->flags & WALK_HAS_STATUS)) {
        const long listed = walk_list_attributes(run, directory->fd, record->name, how);
        if (!walk_read_attributes(run, directory->fd, record->name, how, listed, entry)) {
            return WALK_INTERRUPTED;
        }
    }
    if (type == WALK_DIR && ((flags & WALK_OPERANDS) ||
                             ((flags & WALK_RECURSE) && !ac_is_dot_or_dotdot(record->name)))) {
        entry->flags |= WALK_SUBDIRECTORY;
        if (entry->dev != directory->dev) entry->flags |= WALK_BOUNDARY;
    }
    window->seen++;
    if (!walk_try_to_sum(directory, entry, flags))
        directory->end_entry = (__u16)++window->entry_count;
    return WALK_DESCRIBED;
}
