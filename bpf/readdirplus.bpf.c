// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "bpf/anycall.h"

#include "bpf/readdirplus.h"

enum { MAX_BYTES = READDIRPLUS_MAX_ENTRIES * AC_SHORTEST_RECORD };

AC_INLINE int read_step(struct ac_run* run, struct readdirplus_window* window) {
    const __u32 asked = window->read_bytes;
    const long size =
        ac_getdents(run, window->fd, window->records, asked < MAX_BYTES ? asked : MAX_BYTES);
    if (size == -EINTR) return AC_AGAIN;
    if (size <= 0) {
        window->result = (__s32)size;
        return AC_DONE;
    }
    window->next = 0;
    window->end = (__u32)size;
    return AC_NEXT;
}

AC_INLINE int step(struct ac_run* run, struct readdirplus_window* window) {
    // A read may have given nothing but . and ..
    if (window->next >= window->end) return window->count > 0 ? AC_DONE : read_step(run, window);

    const struct ac_record* record =
        ac_record_at(window->records, window->next, READDIRPLUS_RECORD_BYTES);
    if (record->length == 0) return AC_DONE;
    if (!ac_is_dot_or_dotdot(record->name)) {
        struct readdirplus_entry* entry =
            &window->entries[ac_index(window->count, READDIRPLUS_MAX_ENTRIES)];
        const long result =
            ac_fused_statx(run, window->fd, record->name, AT_SYMLINK_NOFOLLOW | AT_NO_AUTOMOUNT,
                           STATX_BASIC_STATS | STATX_BTIME, &entry->status);
        if (result == -EINTR) return AC_AGAIN;
        entry->name = window->next + (__u32)offsetof(struct ac_record, name);
        entry->result = (__s32)result;
        window->count++;
    }
    window->next += record->length;
    return AC_NEXT;
}

AC_READS_WITH(getdents64, statx)
AC_PROGRAM(readdirplus, struct readdirplus_window, step)
