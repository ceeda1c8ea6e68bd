// SPDX-License-Identifier: GPL-2.0 OR MIT
// What ls shows of a file's extended attributes. One call lists their names, and for most files
// that is all: only a security context and an NFSv4 ACL have values that matter.
#pragma once

#include "bpf/calls.h"
#include "bpf/walk.h"
#include "bpf/walk_nfs4_acl.h"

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
    } else if (WALK_NAME_IS(name, "system.nfs4_acl")) {
        list->nfs4_name = (__u32)turn;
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

// Returns the length of the list, or a negative errno.
AC_INLINE long walk_list_attributes(struct ac_run* run, int fd, const char* name, int flags) {
    struct walk_attribute_list* list = &((struct walk_window*)run->window)->attribute_list;
    // Offering no room asks only for the size, and saves the kernel an allocation. Neighbours
    // tend to be alike, so do that after a file that had no attributes.
    long result = list->last_had_any ? 1 : ac_listxattrat(run, fd, name, flags, list->names, 0);
    if (result > 0)
        result = ac_listxattrat(run, fd, name, flags, list->names, WALK_USUAL_LIST_BYTES);
    if (result == -ERANGE) {
        result = ac_listxattrat(run, fd, name, flags, list->names, WALK_LIST_BYTES);
    }
    list->last_had_any = result > 0;
    return result;
}

// Gets the attribute whose name starts at byte AT of the list.
AC_INLINE long walk_get_attribute(struct ac_run* run, int fd, const char* name, int flags, __u32 at,
                                  char* into, __u32 size) {
    struct walk_window* window = (struct walk_window*)run->window;
    return ac_getxattrat(run, fd, name, flags,
                         &window->attribute_list.names[ac_index(at, WALK_LIST_BYTES)], into, size,
                         (struct anycall_xattr_value*)window->status);
}

// Where there is an NFSv4 ACL, it alone decides on the mark. Returns 0 or a negative errno.
AC_INLINE long walk_read_nfs4_acl(struct ac_run* run, int fd, const char* name, int flags) {
    struct walk_attribute_list* list = &((struct walk_window*)run->window)->attribute_list;
    const long size = walk_get_attribute(run, fd, name, flags, list->nfs4_name,
                                         list->nfs4_acl.bytes, WALK_NFS4_MAX_TRIVIAL_BYTES);
    if (size < 0 && size != -ERANGE) return size;
    const __u32 verdict = size < 0 ? (__u32)WALK_HAS_ACL : walk_judge_nfs4_acl(run, (__u32)size);
    list->found = (list->found & ~WALK_HAS_ACL) | verdict;
    return 0;
}

// Returns 0 or a negative errno.
AC_INLINE long walk_read_context(struct ac_run* run, int fd, const char* name, int flags) {
    struct walk_window* window = (struct walk_window*)run->window;
    const long size = walk_get_attribute(
        run, fd, name, flags, window->attribute_list.context_name,
        &window->text[ac_index(window->text_bytes, WALK_TEXT_BYTES)], WALK_CONTEXT_BYTES - 1);
    if (size > 0) {
        walk_keep_text(window, size);
        return 0;
    }
    window->attribute_list.found &= ~WALK_HAS_CONTEXT;
    return size;
}

// LISTED is what walk_list_attributes gave. FLAGS say whether to follow a link. Returns false if it
// was interrupted.
AC_INLINE bool walk_read_attributes(struct ac_run* run, int fd, const char* name, int flags,
                                    long listed, struct walk_entry* entry) {
    if (listed <= 0) {
        entry->attribute_error = (__u16)-listed;
        return listed != -EINTR;
    }
    struct walk_attribute_list* list = &((struct walk_window*)run->window)->attribute_list;
    list->found = 0;
    list->nfs4_name = WALK_LIST_BYTES;
    ac_loop((__u32)listed, walk_note_attribute, run);

    long result = list->nfs4_name < WALK_LIST_BYTES ? walk_read_nfs4_acl(run, fd, name, flags) : 0;
    if (result == -EINTR) return false;
    entry->attribute_error = (__u16)-result;
    result = list->found & WALK_HAS_CONTEXT ? walk_read_context(run, fd, name, flags) : 0;
    if (result < 0) entry->attribute_error = (__u16)-result;
    entry->attributes = (__u16)list->found;
    return result != -EINTR;
}
