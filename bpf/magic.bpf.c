// SPDX-License-Identifier: GPL-2.0 OR MIT
#include "bpf/anycall.h"
#include "bpf/magic_match.h"
#include "bpf/magic_open.h"

// Every read but a span's last brings at least a byte.
enum { MAX_READS = (MAGIC_MAX_SPANS + MAGIC_MAX_WRAPPERS) * (MAGIC_SPAN_BYTES + 1) };

struct reading {
    struct ac_run* run;
    struct magic_item* item;
    long fd;
};

AC_INLINE long read_turn(__u64 turn, void* context) {
    (void)turn;
    const struct reading* reading = context;
    struct magic_window* window = reading->run->window;
    const struct magic_read read = magic_next_read(&window->rules, &window->file);
    const long count = ac_pread(reading->run, (int)reading->fd, read.into, read.count, read.offset);
    const int result = magic_take(&window->rules, &window->file, count);
    reading->item->result = result;
    return result == MAGIC_MORE ? AC_CONTINUE : AC_BREAK;
}

AC_INLINE int step(struct ac_run* run, struct magic_window* window) {
    if (window->next >= window->count || window->next >= MAGIC_MAX_ITEMS) return AC_DONE;
    struct magic_item* item = &window->items[ac_index(window->next, MAGIC_MAX_ITEMS)];
    const char* path = &window->names[ac_index(item->name, MAGIC_NAME_BYTES)];

    const long fd = magic_open(run, window->directory, path, window->opens);
    if (fd >= 0) {
        struct reading reading = {run, item, fd};
        magic_start(&window->file);
        ac_loop(MAX_READS, read_turn, &reading);
        item->word = window->file.word;
        ac_close(run, (int)fd);
    } else {
        item->result = magic_unopened(fd);
    }
    if (item->result == -EINTR) return AC_AGAIN;
    window->next++;
    return AC_NEXT;
}

AC_READS_WITH(openat, pread64, close)
AC_PROGRAM(magic, struct magic_window, step)
