// SPDX-License-Identifier: GPL-2.0 OR MIT
// A depth-first walk as a state machine. The stack is the chain of parents in the window, and a
// step makes one or two kernel calls, so a run can stop after any of them.
#pragma once

#include "bpf/anycall.h"
#include "bpf/walk_directory.h"

// ext4 gives a directory's last record this offset, which saves the read that returns nothing.
#define WALK_END_OFFSET 0x7fffffffffffffffLL

AC_INLINE struct walk_directory* walk_directory_at(struct walk_window* window, __u32 index) {
    return &window->directories[ac_index(index, WALK_MAX_DIRECTORIES)];
}

AC_INLINE int walk_parent_fd(struct walk_window* window, const struct walk_directory* directory) {
    return directory->parent == WALK_NONE ? window->parent_fd
                                          : walk_directory_at(window, directory->parent)->fd;
}

AC_INLINE int walk_open_step(struct ac_run* run, struct walk_window* window,
                             struct walk_directory* directory) {
    const long fd = walk_open(run, directory, walk_parent_fd(window, directory));
    if (fd == -EINTR) return AC_AGAIN;
    directory->state = fd < 0 ? WALK_LEAVE : WALK_READ;
    return AC_NEXT;
}

AC_INLINE int walk_read_step(struct ac_run* run, struct walk_window* window,
                             struct walk_directory* directory, bool removes) {
    char* into = &window->names[ac_index(directory->end_record, WALK_NAME_BYTES)];
    const long count = ac_getdents(run, directory->fd, into, walk_read_room(directory));
    if (count == -EINTR) return AC_AGAIN;
    walk_note_read(window, directory, count);

    if (walk_read_room(directory) == 0 || (directory->borrowed && directory->at_end)) {
        walk_give_back(window, directory);
        directory->state = WALK_LEAVE;
    } else if (!directory->borrowed && (!removes || directory->at_end)) {
        // A removal first reads all, because records that it has taken cannot be given back.
        directory->state = WALK_STAT;
    }
    return AC_NEXT;
}

AC_INLINE int walk_stat_step(struct ac_run* run, struct walk_window* window,
                             struct walk_directory* directory, bool removes) {
    if (directory->next_record >= directory->end_record) {
        directory->state = directory->at_end ? WALK_ENTER : WALK_READ;
        return AC_NEXT;
    }
    const enum walk_outcome outcome = walk_take_record(run, directory, removes);
    if (outcome == WALK_INTERRUPTED) return AC_AGAIN;
    if (outcome == WALK_NO_ROOM) {
        walk_give_back(window, directory);
        directory->state = WALK_LEAVE;
        return AC_NEXT;
    }
    const struct ac_record* record = walk_record_at(window, directory->next_record);
    if (record->offset == WALK_END_OFFSET) directory->at_end = true;
    directory->next_record += record->length;
    return AC_NEXT;
}

AC_INLINE void walk_enter_step(struct walk_window* window, struct walk_directory* directory) {
    if (directory->next_entry >= directory->end_entry) {
        directory->state = WALK_LEAVE;
        return;
    }
    struct walk_entry* entry =
        &window->entries[ac_index(directory->next_entry++, WALK_MAX_ENTRIES)];
    if (!(entry->flags & WALK_SUBDIRECTORY)) return;
    if ((entry->flags & WALK_BOUNDARY) || !(window->request.flags & WALK_DESCEND) ||
        !walk_has_room(window)) {
        directory->keep = true;
        return;
    }
    struct walk_directory* child = walk_directory_at(window, window->directory_count);
    __builtin_memset(child, 0, sizeof *child);
    child->state = WALK_OPEN;
    child->name = entry->name;
    child->dev = entry->dev;
    child->depth = directory->depth + 1;
    child->parent = (__u16)window->current;
    window->current = window->directory_count++;
    entry->directory = (__u16)window->current;
}

AC_INLINE int walk_rmdir_step(struct ac_run* run, struct walk_window* window,
                              struct walk_directory* directory) {
    if (!walk_rmdir(run, directory, walk_parent_fd(window, directory))) return AC_AGAIN;
    if (!directory->removed && directory->parent != WALK_NONE) {
        walk_directory_at(window, directory->parent)->keep = true;
    }
    window->current = directory->parent;
    return AC_NEXT;
}

AC_INLINE int walk_step(struct ac_run* run, struct walk_window* window, bool removes) {
    if (walk_close_one(run)) return AC_NEXT;
    if (window->current == WALK_NONE) {
        const __u32 root = window->roots_started;
        if (root >= window->root_count) return AC_DONE;
        // A root that is open already has its room.
        if (root > 0 && walk_directory_at(window, root)->state == WALK_OPEN &&
            !walk_has_room(window)) {
            return AC_DONE;
        }
        window->current = window->roots_started++;
    }

    struct walk_directory* directory = walk_directory_at(window, window->current);
    if (removes && directory->state == WALK_RMDIR) return walk_rmdir_step(run, window, directory);
    switch (directory->state) {
        case WALK_STAT: return walk_stat_step(run, window, directory, removes);
        case WALK_OPEN: return walk_open_step(run, window, directory);
        case WALK_NAMES_READ:
            walk_begin_entries(window, directory);
            directory->state = WALK_STAT;
            return AC_NEXT;
        case WALK_READ:
        case WALK_READ_ONLY: return walk_read_step(run, window, directory, removes);
        case WALK_ENTER: walk_enter_step(window, directory); return AC_NEXT;
        default:
            walk_leave(run, directory);
            directory->state = WALK_RMDIR;
            if (!removes) window->current = directory->parent;
            return AC_NEXT;
    }
}
