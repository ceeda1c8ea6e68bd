// SPDX-License-Identifier: GPL-2.0 OR MIT
// The steps in a directory's life that every mode takes alike.
#pragma once

#include "bpf/walk_entry.h"

// Whether one more directory, of any size short of big, would fit in this run.
AC_INLINE bool walk_has_room(const struct walk_window* window) {
    return window->seen < ac_shared(&window->budget) && window->descriptors > 0 &&
           window->directory_count < WALK_MAX_DIRECTORIES &&
           window->entry_count < WALK_MAX_ENTRIES - WALK_READ_BYTES / (int)AC_SHORTEST_RECORD &&
           window->name_bytes <= WALK_NAME_BYTES - WALK_READ_BYTES &&
           window->text_bytes < WALK_TEXT_BYTES / 2;
}

AC_INLINE void walk_begin_entries(const struct walk_window* window,
                                  struct walk_directory* directory) {
    directory->first_entry = directory->next_entry = directory->end_entry =
        (__u16)window->entry_count;
    directory->first_text = window->text_bytes;
}

// Returns the descriptor or a negative errno, and notes either unless it is -EINTR.
AC_INLINE long walk_open(struct ac_run* run, struct walk_directory* directory, int parent_fd) {
    struct walk_window* window = (struct walk_window*)run->window;
    const char* name = &window->names[ac_index(directory->name, WALK_NAME_BYTES)];
    const int flags = O_RDONLY | O_DIRECTORY | O_CLOEXEC | (directory->follow ? 0 : O_NOFOLLOW) |
                      (window->request.flags & WALK_NO_ATIME ? O_NOATIME : 0);
    const long fd = ac_openat(run, parent_fd, name, flags, 0);
    if (fd == -EINTR) return fd;

    directory->first_record = directory->next_record = directory->end_record = window->name_bytes;
    walk_begin_entries(window, directory);
    directory->keep = (window->request.flags & WALK_NAMES_ONLY) != 0;
    directory->opened = fd >= 0;
    directory->at_end = fd < 0;
    directory->fd = fd < 0 ? -1 : (__s32)fd;
    directory->error = fd < 0 ? (__s32)-fd : 0;
    window->descriptors -= directory->opened;
    return fd;
}

// How many more bytes of records the directory may read in this run.
AC_INLINE __u32 walk_read_room(const struct walk_directory* directory) {
    const __u32 max = directory->borrowed ? WALK_NAME_BYTES : WALK_READ_BYTES;
    const __u32 used = directory->end_record - directory->first_record;
    return used + AC_LONGEST_RECORD > max ? 0 : max - used;
}

// Takes what a read gave: a count of bytes, 0 at the end, or a negative errno.
AC_INLINE void walk_note_read(struct walk_window* window, struct walk_directory* directory,
                              long count) {
    if (count > 0) {
        directory->end_record += (__u32)count;
        window->name_bytes = directory->end_record;
        return;
    }
    directory->at_end = true;
    // A directory that has been removed is simply empty, as readdir has it.
    if (count != -ENOENT) directory->error = (__s32)-count;
}

// Hands all the records back untaken, because the driver may put them in another order.
AC_INLINE void walk_give_back(struct walk_window* window, struct walk_directory* directory) {
    directory->keep = true;
    if (directory->borrowed) return;
    directory->next_record = directory->first_record;
    window->entry_count = directory->end_entry = directory->first_entry;
    window->text_bytes = directory->first_text;
    __builtin_memset(&directory->totals, 0, sizeof directory->totals);
}

AC_INLINE void walk_leave(struct ac_run* run, struct walk_directory* directory) {
    if (directory->keep || directory->borrowed || !directory->opened) return;
    ac_close(run, directory->fd);
    directory->fd = -1;
    ((struct walk_window*)run->window)->descriptors++;
}

// Whether all that it held is gone, as far as this run knows. Ask after walk_leave.
AC_INLINE bool walk_is_emptied(const struct walk_directory* directory) {
    return directory->opened && !directory->borrowed && directory->fd < 0 && directory->error == 0;
}

// Returns false if it was interrupted.
AC_INLINE bool walk_rmdir(struct ac_run* run, struct walk_directory* directory, int parent_fd) {
    struct walk_window* window = (struct walk_window*)run->window;
    if (!walk_is_emptied(directory)) return true;
    const char* name = &window->names[ac_index(directory->name, WALK_NAME_BYTES)];
    const long result = ac_unlinkat(run, parent_fd, name, AT_REMOVEDIR);
    directory->removed = result == 0;
    return result != -EINTR;
}

// Closes one of the driver's descriptors. Returns false if none is left.
AC_INLINE bool walk_close_one(struct ac_run* run) {
    struct walk_window* window = (struct walk_window*)run->window;
    if (window->close_count == 0) return false;
    ac_close(run, window->closes[ac_index(--window->close_count, WALK_MAX_CLOSES)]);
    return true;
}
