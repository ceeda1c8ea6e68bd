// SPDX-License-Identifier: GPL-2.0 OR MIT
// What ls shows of a file's extended attributes. One call lists their names, and for most files
// that is all: only a security context has a value that matters.
#pragma once

#include "bpf/calls.h"
#include "bpf/walk.h"

enum {
    // The kernel allocates as much as it is offered, so the first try offers little.
    WALK_USUAL_LIST_BYTES = 256,
    WALK_CONTEXT_BYTES = 4096,
};

// Whether NAME is the string literal KNOWN, which with its NUL has 16 to 32 bytes.
#define WALK_NAME_IS(name, known) walk_same_words(name, known, sizeof(known))

AC_INLINE bool walk_same_words(const char* a, const char* b, __u32 size) {
    return ac_load64(a) == ac_load64(b) && ac_load64(a + 8) == ac_load64(b + 8) &&
           ac_load64(a + size - 16) == ac_load64(b + size - 16) &&
           ac_load64(a + size - 8) == ac_load64(b + size - 8);
}

// Looks at the name, if any, that starts at this byte of the list.
static inline long walk_note_attribute(__u64 turn, void* context) {
    struct walk_attribute_list* list =
        &((struct walk_window*)((struct ac_run*)context)->window)->attribute_list;
    if (turn > 0 && list->names[ac_index(turn - 1, WALK_LIST_BYTES)] != 0) return AC_CONTINUE;
    const char* name = &list->names[ac_index(turn, WALK_LIST_BYTES)];
    if (WALK_NAME_IS(name, "system.posix_acl_access") ||
        WALK_NAME_IS(name, "system.posix_acl_default")) {
        list->found |= WALK_HAS_ACL;
    } else if (WALK_NAME_IS(name, "security.capability")) {
        list->found |= WALK_HAS_CAPABILITY;
    } else if (WALK_NAME_IS(name, "security.selinux")) {
        list->found |= WALK_HAS_CONTEXT;
        list->context_name = (__u32)turn;
    }
    return AC_CONTINUE;
}

// Keeps the LENGTH bytes that a call has left at the end of the text, and ends them with a NUL.
AC_INLINE void walk_keep_text(struct walk_window* window, long length) {
    window->text_bytes += (__u32)length;
    window->text[ac_index(window->text_bytes++, WALK_TEXT_BYTES)] = 0;
}

// FLAGS say whether to follow a link. Returns false if it was interrupted.
AC_INLINE bool walk_read_attributes(struct ac_run* run, int fd, const char* name, int flags,
                                    struct walk_entry* entry) {
    struct walk_window* window = (struct walk_window*)run->window;
    struct walk_attribute_list* list = &window->attribute_list;
    // Offering no room asks only for the size, and saves the kernel an allocation. Neighbours
    // tend to be alike, so do that after a file that had no attributes.
    long result = list->last_had_any ? 1 : ac_listxattrat(run, fd, name, flags, list->names, 0);
    if (result > 0)
        result = ac_listxattrat(run, fd, name, flags, list->names, WALK_USUAL_LIST_BYTES);
    if (result == -ERANGE) {
        result = ac_listxattrat(run, fd, name, flags, list->names, WALK_LIST_BYTES);
    }
    list->last_had_any = result > 0;
    list->found = 0;
    if (result > 0) ac_loop((__u32)result, walk_note_attribute, run);

    if (list->found & WALK_HAS_CONTEXT) {
        result = ac_getxattrat(run, fd, name, flags,
                               &list->names[ac_index(list->context_name, WALK_LIST_BYTES)],
                               &window->text[ac_index(window->text_bytes, WALK_TEXT_BYTES)],
                               WALK_CONTEXT_BYTES - 1, (struct anycall_xattr_value*)window->status);
        if (result > 0) {
            walk_keep_text(window, result);
        } else {
            list->found &= ~WALK_HAS_CONTEXT;
        }
    }
    entry->attributes = (__u16)list->found;
    if (result < 0) entry->attribute_error = (__u16)-result;
    return result != -EINTR;
}
