// SPDX-License-Identifier: GPL-2.0 OR MIT
// Turns one directory record into an entry, or into a part of its directory's totals.
#pragma once

#include "bpf/calls_write.h"
#include "bpf/walk.h"
#include "bpf/walk_attributes.h"
#include "bpf/walk_filter.h"

enum walk_outcome { WALK_TAKEN, WALK_INTERRUPTED, WALK_NO_ROOM };

AC_INLINE bool walk_skips(__u32 flags, const struct ac_record* record) {
    if (record->type == WALK_EXCLUDED) return true;
    if (flags & WALK_OPERANDS) return false;
    if (record->ino == 0 && !(flags & WALK_INODE_ZERO)) return true;
    if (record->name[0] != '.') return false;
    return !(flags & (ac_is_dot_or_dotdot(record->name) ? WALK_DOTS : WALK_HIDDEN));
}

// Whether a record of this type gets a status if it is kept. A directory gets one to be entered.
AC_INLINE bool walk_wants_status(const struct walk_request* request, __u32 type, bool kept,
                                 bool may_enter) {
    if (kept && (request->stat_types >> (type & 15) & 1)) return true;
    return may_enter && (type == WALK_DIR || walk_type_is_hidden(request->flags, type));
}

AC_INLINE __u32 walk_device(__u32 major_number, __u32 minor_number) {
    return major_number << 20 | minor_number;
}

AC_INLINE void walk_copy_status(struct walk_window* window, struct walk_entry* entry) {
    const struct statx* status = (const struct statx*)window->status;
    const __u32 times =
        window->request.stat_mask & (STATX_ATIME | STATX_BTIME | STATX_CTIME | STATX_MTIME);
    const struct statx_timestamp* time = times == STATX_ATIME   ? &status->stx_atime
                                         : times == STATX_CTIME ? &status->stx_ctime
                                         : times == STATX_BTIME ? &status->stx_btime
                                                                : &status->stx_mtime;
    if (times & (times - 1)) {
        __builtin_memcpy(&window->text[ac_index(window->text_bytes, WALK_TEXT_BYTES)],
                         (const char*)status + offsetof(struct statx, stx_atime), WALK_TIMES_BYTES);
        window->text_bytes += WALK_TIMES_BYTES;
        entry->flags |= WALK_HAS_ALL_TIMES;
    }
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
    if (status->stx_mask & STATX_BTIME) entry->flags |= WALK_HAS_BIRTH;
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
    if (result == 0) walk_copy_status(window, entry);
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

// Returns false if it was interrupted.
AC_INLINE bool walk_read_details(struct ac_run* run, int fd, const char* name,
                                 struct walk_entry* entry) {
    const __u32 flags = ((struct walk_window*)run->window)->request.flags;
    const __u32 type = entry->mode >> 12;
    if (type == WALK_LNK && (flags & WALK_LINK_TARGET) && !walk_read_link(run, fd, name, entry)) {
        return false;
    }
    if (!(flags & WALK_ATTRIBUTES) || !(entry->flags & WALK_HAS_STATUS)) return true;
    const int how = (flags & WALK_FOLLOW) && type != WALK_LNK ? 0 : AT_SYMLINK_NOFOLLOW;
    const long listed = walk_list_attributes(run, fd, name, how);
    return walk_read_attributes(run, fd, name, how, listed, entry);
}

// Whatever is not removed here is the driver's to try, and to explain. Returns false if it was
// interrupted.
AC_INLINE bool walk_unlink(struct ac_run* run, struct walk_directory* directory, const char* name,
                           struct walk_entry* entry) {
    if (entry->flags & WALK_SUBDIRECTORY) return true;
    const bool is_file = entry->error == 0 && entry->mode >> 12 != WALK_DIR;
    const long result = is_file ? ac_unlinkat(run, directory->fd, name, 0) : -EISDIR;
    if (result == 0) entry->flags |= WALK_REMOVED;
    if (result != 0 && result != -EINTR) directory->keep = true;
    return result != -EINTR;
}

// Huge files go to the driver, whose sums stop at the largest number instead of wrapping.
AC_INLINE bool walk_fits_in_totals(const struct walk_directory* directory,
                                   const struct walk_entry* entry) {
    if (entry->error || (entry->flags & WALK_SUBDIRECTORY)) return false;
    return !(entry->flags & WALK_HAS_STATUS) ||
           (entry->dev == directory->dev && (entry->size | entry->blocks) >> 40 == 0);
}

AC_INLINE void walk_add_to_totals(struct walk_totals* totals, const struct walk_entry* entry) {
    const __u32 type = entry->mode >> 12;
    if (totals->count++ == 0 || entry->seconds > totals->seconds ||
        (entry->seconds == totals->seconds && entry->nanoseconds > totals->nanoseconds)) {
        totals->seconds = entry->seconds;
        totals->nanoseconds = entry->nanoseconds;
    }
    totals->blocks += entry->blocks;
    if (type == WALK_REG || type == WALK_LNK) totals->bytes += entry->size;
}

// Takes the record at directory->next_record, and leaves it to the caller to move past it. REMOVES
// is a constant, so that each program has only its own calls.
AC_INLINE enum walk_outcome walk_take_record(struct ac_run* run, struct walk_directory* directory,
                                             bool removes) {
    struct walk_window* window = (struct walk_window*)run->window;
    const struct ac_record* record = walk_record_at(window, directory->next_record);
    const __u32 flags = window->request.flags;
    if (walk_skips(flags, record)) return WALK_TAKEN;
    if (flags & WALK_NAMES_ONLY) {
        // Holds a place for it, so that no more roots start than the second run can take.
        window->entry_count++;
        window->seen++;
        return WALK_TAKEN;
    }
    if (window->entry_count >= WALK_MAX_ENTRIES ||
        window->text_bytes >
            WALK_TEXT_BYTES - WALK_TARGET_BYTES - WALK_CONTEXT_BYTES - WALK_TIMES_BYTES) {
        return WALK_NO_ROOM;
    }

    struct walk_entry* entry = &window->entries[ac_index(window->entry_count, WALK_MAX_ENTRIES)];
    __builtin_memset(entry, 0, sizeof *entry);
    entry->ino = record->ino;
    entry->type = record->type;
    entry->name = directory->next_record + WALK_RECORD_HEADER;
    entry->text = window->text_bytes;
    entry->directory = WALK_NONE;

    window->filter.next = window->first_test;
    window->filter.depth = directory->depth;
    __u32 verdict = walk_run_filter(run);
    const bool may_enter = directory->depth < window->request.max_depth &&
                           ((flags & WALK_OPERANDS) || !ac_is_dot_or_dotdot(record->name));
    if (verdict < WALK_MAX_TESTS ||
        walk_wants_status(&window->request, entry->type, verdict != WALK_OMIT,
                          may_enter && verdict != WALK_PRUNE)) {
        if (!walk_stat(run, directory->fd, record->name, entry)) return WALK_INTERRUPTED;
        if (entry->error == 0) verdict = walk_run_filter(run);
    }
    if (entry->mode >> 12 == WALK_DIR && may_enter && verdict != WALK_PRUNE) {
        entry->flags |= WALK_SUBDIRECTORY;
        if (entry->dev != directory->dev) entry->flags |= WALK_BOUNDARY;
    }

    bool omitted = verdict == WALK_OMIT && walk_fits_in_totals(directory, entry);
    if (removes) {
        if (!walk_unlink(run, directory, record->name, entry)) return WALK_INTERRUPTED;
        omitted = omitted && (entry->flags & WALK_REMOVED);
    } else if (!omitted && !walk_read_details(run, directory->fd, record->name, entry)) {
        return WALK_INTERRUPTED;
    }
    window->seen++;
    if (omitted) {
        walk_add_to_totals(&directory->totals, entry);
        window->text_bytes = entry->text;
    } else {
        directory->end_entry = (__u16)++window->entry_count;
    }
    return WALK_TAKEN;
}
