// SPDX-License-Identifier: GPL-2.0 OR MIT
// A depth-first walk as a state machine. The stack is the chain of parents in the window, and a
// step makes one or two kernel calls, so a run can stop after any of them.
#include "bpf/anycall.h"
#include "bpf/walk_directory.h"

// ext4 gives a directory's last record this offset, which saves the read that returns nothing.
#define END_OFFSET 0x7fffffffffffffffLL

AC_INLINE struct walk_directory* directory_at(struct walk_window* window, __u32 index) {
    return &window->directories[ac_index(index, WALK_MAX_DIRECTORIES)];
}

AC_INLINE int open_step(struct ac_run* run, struct walk_window* window,
                        struct walk_directory* directory) {
    const int parent_fd = directory->parent == WALK_NONE
                              ? window->parent_fd
                              : directory_at(window, directory->parent)->fd;
    const long fd = walk_open(run, directory, parent_fd);
    if (fd == -EINTR) return AC_AGAIN;
    directory->state = fd < 0 ? WALK_LEAVE : WALK_READ;
    return AC_NEXT;
}

AC_INLINE int read_step(struct ac_run* run, struct walk_window* window,
                        struct walk_directory* directory) {
    char* into = &window->names[ac_index(directory->end_record, WALK_NAME_BYTES)];
    const long count = ac_getdents(run, directory->fd, into, walk_read_room(directory));
    if (count == -EINTR) return AC_AGAIN;
    walk_note_read(window, directory, count);

    if (walk_read_room(directory) == 0 || (directory->borrowed && directory->at_end)) {
        walk_give_back(window, directory);
        directory->state = WALK_LEAVE;
    } else if (!directory->borrowed) {
        directory->state = WALK_DESCRIBE;
    }
    return AC_NEXT;
}

AC_INLINE int describe_step(struct ac_run* run, struct walk_window* window,
                            struct walk_directory* directory) {
    if (directory->next_record >= directory->end_record) {
        directory->state = directory->at_end ? WALK_ENTER : WALK_READ;
        return AC_NEXT;
    }
    const enum walk_outcome outcome = walk_describe(run, directory);
    if (outcome == WALK_INTERRUPTED) return AC_AGAIN;
    if (outcome == WALK_NO_ROOM) {
        walk_give_back(window, directory);
        directory->state = WALK_LEAVE;
        return AC_NEXT;
    }
    const struct ac_record* record = walk_record_at(window, directory->next_record);
    if (record->offset == END_OFFSET) directory->at_end = true;
    directory->next_record += record->length;
    return AC_NEXT;
}

AC_INLINE void enter_step(struct walk_window* window, struct walk_directory* directory) {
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
    struct walk_directory* child = directory_at(window, window->directory_count);
    __builtin_memset(child, 0, sizeof *child);
    child->state = WALK_OPEN;
    child->name = entry->name;
    child->dev = entry->dev;
    child->parent = (__u16)window->current;
    window->current = window->directory_count++;
    entry->directory = (__u16)window->current;
}

AC_INLINE int step(struct ac_run* run, struct walk_window* window) {
    if (walk_close_one(run)) return AC_NEXT;
    if (window->current == WALK_NONE) {
        const __u32 root = window->roots_started;
        if (root >= window->root_count) return AC_DONE;
        // A root that is open already has its room.
        if (root > 0 && directory_at(window, root)->state == WALK_OPEN && !walk_has_room(window)) {
            return AC_DONE;
        }
        window->current = window->roots_started++;
    }

    struct walk_directory* directory = directory_at(window, window->current);
    switch (directory->state) {
        case WALK_DESCRIBE: return describe_step(run, window, directory);
        case WALK_OPEN: return open_step(run, window, directory);
        case WALK_FILTERED:
            walk_begin_entries(window, directory);
            directory->state = WALK_DESCRIBE;
            return AC_NEXT;
        case WALK_READ:
        case WALK_READ_ONLY: return read_step(run, window, directory);
        case WALK_ENTER: enter_step(window, directory); return AC_NEXT;
        default:
            walk_leave(run, directory);
            window->current = directory->parent;
            return AC_NEXT;
    }
}

AC_READS_WITH(openat, getdents64, statx, readlinkat, listxattrat, getxattrat, close)
AC_PROGRAM(walk, struct walk_window, step)
