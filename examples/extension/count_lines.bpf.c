// An extension that counts a file's lines, and can remove the file afterwards.
#include "bpf/anycall.h"
#include "bpf/calls_write.h"

#include "extension.h"

static long count_newline(__u64 index, void* context) {
    struct extension_window* window = ((struct ac_run*)context)->window;
    window->result += window->buffer[ac_index(index, BUFFER_SIZE)] == '\n';
    return AC_CONTINUE;
}

AC_INLINE int step(struct ac_run* run, struct extension_window* window) {
    long result = ac_read(run, window->fd, window->buffer, BUFFER_SIZE);
    if (result > 0) {
        ac_loop((__u32)result, count_newline, run);
        return AC_NEXT;
    }
    if (result == 0 && window->remove) result = ac_unlinkat(run, AT_FDCWD, window->path, 0);
    if (result == -EINTR) return AC_AGAIN;
    if (result < 0) window->result = result;
    return AC_DONE;
}

AC_WRITES_WITH(read, unlinkat)
AC_PROGRAM(count_lines, struct extension_window, step)
