// SPDX-License-Identifier: GPL-2.0 OR MIT
// On NFSv4 every file has an ACL, so ls marks only one that says more than a mode can.
//
// The attribute is XDR (RFC 7530): a count, then for each entry its type, flags, rights and the
// length of a name, all big-endian words, and that name, padded to a word.
#pragma once

#include "bpf/calls.h"
#include "bpf/walk.h"

enum {
    WALK_NFS4_MAX_TRIVIAL_BYTES = 152,  // GNU ls marks any longer one unread
    WALK_NFS4_MAX_TRIVIAL_ENTRIES = 6,  // to allow and to deny, for each of three classes
    WALK_NFS4_HEADER_BYTES = 16,
    WALK_NFS4_DENY = 1,  // the type after the one that allows
    WALK_NFS4_IS_GROUP = 0x40,
};

AC_INLINE __u32 walk_nfs4_word(const char* place) {
    return __builtin_bswap32((__u32)ac_load64(place));
}

// 1, 2 or 3 for the names of a mode's classes, and 0 for any other.
AC_INLINE __u32 walk_nfs4_class(const char* name, __u32 length) {
    const __u64 six_bytes = ac_load64(name) << 16;
    if (length == 6 && six_bytes == ac_load64("OWNER@\0") << 16) return 1;
    if (length == 6 && six_bytes == ac_load64("GROUP@\0") << 16) return 2;
    return length == 9 && ac_load64(name) == ac_load64("EVERYONE") && name[8] == '@' ? 3 : 0;
}

// Returns the walk_attributes that the next entry decides on, or 0 if it is trivial.
AC_INLINE __u32 walk_nfs4_take_entry(struct walk_nfs4_acl* acl) {
    const char* entry = &acl->bytes[ac_index(acl->next, WALK_NFS4_BYTES)];
    __u64 end = (__u64)acl->next + WALK_NFS4_HEADER_BYTES;
    if (end > acl->size) return WALK_BAD_ACL;
    const __u32 type = walk_nfs4_word(entry);
    if (type > WALK_NFS4_DENY || (walk_nfs4_word(entry + 4) & ~WALK_NFS4_IS_GROUP)) {
        return WALK_HAS_ACL;
    }
    const __u32 length = walk_nfs4_word(entry + 12);
    end += (length + 3ULL) & ~3ULL;
    if (end > acl->size) return WALK_BAD_ACL;
    const __u32 who = walk_nfs4_class(entry + WALK_NFS4_HEADER_BYTES, length);
    const __u32 bit = 1U << (2 * who + type);
    if (who == 0 || (acl->seen & bit)) return WALK_HAS_ACL;
    acl->seen |= bit;
    acl->next = (__u32)end;
    return 0;
}

static inline long walk_nfs4_turn(__u64 turn, void* context) {
    (void)turn;
    struct walk_nfs4_acl* acl =
        &((struct walk_window*)((struct ac_run*)context)->window)->attribute_list.nfs4_acl;
    acl->verdict = walk_nfs4_take_entry(acl);
    return acl->verdict ? AC_BREAK : AC_CONTINUE;
}

// The walk_attributes for the SIZE bytes that a call has left in the window's ACL.
AC_INLINE __u32 walk_judge_nfs4_acl(struct ac_run* run, __u32 size) {
    struct walk_nfs4_acl* acl = &((struct walk_window*)run->window)->attribute_list.nfs4_acl;
    if (size < 4) return WALK_BAD_ACL;
    const __u32 count = walk_nfs4_word(acl->bytes);
    if (count > WALK_NFS4_MAX_TRIVIAL_ENTRIES) return WALK_HAS_ACL;
    acl->size = size;
    acl->next = 4;
    acl->seen = acl->verdict = 0;
    ac_loop(count, walk_nfs4_turn, run);
    return acl->verdict;
}
