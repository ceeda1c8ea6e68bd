// SPDX-License-Identifier: GPL-2.0 OR MIT
// Runs the request's filter on the entry that is being made.
#pragma once

#include "bpf/calls.h"
#include "bpf/walk.h"

// d_type values, which are also the top four bits of a mode.
enum { WALK_UNKNOWN = 0, WALK_DIR = 4, WALK_REG = 8, WALK_LNK = 10 };

enum { WALK_RECORD_HEADER = offsetof(struct ac_record, name) };

AC_INLINE struct ac_record* walk_record_at(struct walk_window* window, __u32 offset) {
    return ac_record_at(window->names, offset, WALK_NAME_BYTES);
}

AC_INLINE __u64 walk_name_word(const struct walk_window* window, __u64 offset) {
    return ac_load64(&window->names[ac_index(offset, WALK_NAME_BYTES)]);
}

// A name's NUL is the first in its record's last word, so this needs no loop.
AC_INLINE __u64 walk_name_length(struct walk_window* window, __u32 name) {
    const __u64 ones = 0x0101010101010101;
    const __u64 length = walk_record_at(window, name - WALK_RECORD_HEADER)->length;
    __u64 word = walk_name_word(window, name - WALK_RECORD_HEADER + length - 8);
    if (length == AC_SHORTEST_RECORD) word |= 0xffffff;  // the end of the header
    const __u64 nuls = (word - ones) & ~word & ones << 7;
    const __u64 up_to_nul = (((nuls & -nuls) - 1) & ones) * ones >> 56;
    return length - 8 + up_to_nul - 1 - WALK_RECORD_HEADER;
}

// Whether only a status can tell the type.
AC_INLINE bool walk_type_is_hidden(__u32 flags, __u32 type) {
    return type == WALK_UNKNOWN || (type == WALK_LNK && (flags & WALK_FOLLOW));
}

AC_INLINE __u64 walk_field(struct walk_window* window, const struct walk_entry* entry,
                           const struct walk_test* test) {
    const struct statx* status = (const struct statx*)window->status;
    switch (test->field) {
        case WALK_DEPTH: return window->filter.depth;
        case WALK_NAME_LENGTH: return walk_name_length(window, entry->name);
        case WALK_NAME_HEAD: return walk_name_word(window, entry->name + test->offset);
        case WALK_NAME_TAIL:
            return walk_name_word(
                window, entry->name + walk_name_length(window, entry->name) - test->offset - 8);
        case WALK_TYPE:
            return 1ULL << (entry->flags & WALK_HAS_STATUS ? entry->mode >> 12 : entry->type & 15);
        case WALK_MODE: return entry->mode;
        case WALK_SIZE: return entry->size;
        case WALK_LINKS: return entry->nlink;
        case WALK_INODE: return entry->ino;
        case WALK_USER: return entry->uid;
        case WALK_GROUP: return entry->gid;
        case WALK_ATIME: return status->stx_atime.tv_sec;
        case WALK_CTIME: return status->stx_ctime.tv_sec;
        default: return status->stx_mtime.tv_sec;
    }
}

AC_INLINE long walk_filter_turn(__u64 turn, void* context) {
    (void)turn;
    struct walk_window* window = (struct walk_window*)((struct ac_run*)context)->window;
    struct walk_filter* filter = &window->filter;
    const struct walk_test* test = &filter->tests[ac_index(filter->next, WALK_MAX_TESTS)];
    const struct walk_entry* entry =
        &window->entries[ac_index(window->entry_count, WALK_MAX_ENTRIES)];
    if (!(entry->flags & WALK_HAS_STATUS) && test->field >= WALK_TYPE &&
        (test->field > WALK_TYPE || walk_type_is_hidden(window->request.flags, entry->type))) {
        return AC_BREAK;
    }
    const bool holds = (walk_field(window, entry, test) & test->mask) - test->low <= test->span;
    filter->next = holds ? test->on_true : test->on_false;
    return filter->next < WALK_MAX_TESTS ? AC_CONTINUE : AC_BREAK;
}

// Goes on from filter.next. Returns a walk_verdict, or the index of a test that needs the status.
AC_INLINE __u32 walk_run_filter(struct ac_run* run) {
    const struct walk_filter* filter = &((struct walk_window*)run->window)->filter;
    if (filter->next < WALK_MAX_TESTS) ac_loop(WALK_MAX_TESTS, walk_filter_turn, run);
    return filter->next;
}
