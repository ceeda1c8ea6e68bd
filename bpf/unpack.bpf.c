// SPDX-License-Identifier: GPL-2.0 OR MIT
// A step does one operation, or a piece of a large one. After -EINTR it is done again from its
// start, so each leaves the window true after every call.
#include "bpf/unpack.h"

#include "bpf/anycall.h"
#include "bpf/calls_write.h"

enum {
    UNFINISHED = 1,
    MAX_PIECE = 2 * 1024 * 1024,
    KEEP_TIME = (1 << 30) - 2,  // UTIME_OMIT
    SET_ID_BITS = S_ISUID | S_ISGID,
};

AC_INLINE const char* text_at(const struct unpack_window* window, __u32 offset) {
    return &window->text[ac_index(offset, UNPACK_TEXT_BYTES)];
}

AC_INLINE long release(struct ac_run* run, __s32* fd) {
    const long result = *fd >= 0 ? ac_close(run, *fd) : 0;
    *fd = -EBADF;
    return result;
}

AC_INLINE long enter(struct ac_run* run, struct unpack_window* window, const struct unpack_op* op) {
    __s32* fd = &window->directories[ac_index(op->code, 2)];
    release(run, fd);
    *fd = (__s32)ac_open_beneath(run, op->anchor, text_at(window, op->name), &window->how);
    return *fd == -EINTR ? -EINTR : 0;
}

AC_INLINE long open_file(struct ac_run* run, struct unpack_window* window,
                         const struct unpack_op* op, int flags) {
    const long fd = ac_openat(run, window->directories[UNPACK_ENTER], text_at(window, op->name),
                              flags | O_NOFOLLOW | O_CLOEXEC | O_NOCTTY, op->mode);
    window->file.fd = (__s32)fd;
    return fd < 0 ? fd : 0;
}

AC_INLINE long make(struct ac_run* run, struct unpack_window* window, const struct unpack_op* op) {
    const int directory = window->directories[UNPACK_ENTER];
    const int source = window->directories[UNPACK_ENTER_SOURCE];
    const char* name = text_at(window, op->name);
    if (directory < 0) return directory;
    switch (op->code) {
        case UNPACK_CREATE:
            return open_file(
                run, window, op,
                O_WRONLY | O_CREAT | (op->flags & UNPACK_OVERWRITE ? O_TRUNC : O_EXCL));
        case UNPACK_OPEN_DIRECTORY: return open_file(run, window, op, O_RDONLY | O_DIRECTORY);
        case UNPACK_MKDIR: return ac_mkdirat(run, directory, name, op->mode);
        case UNPACK_MKNOD: return ac_mknodat(run, directory, name, op->mode, op->device);
        case UNPACK_SYMLINK: return ac_symlinkat(run, text_at(window, op->other), directory, name);
        case UNPACK_LINK:
            if (source < 0) return source;
            return ac_linkat(run, source, text_at(window, op->other), directory, name);
        default: return 0;
    }
}

AC_INLINE long start(struct ac_run* run, struct unpack_window* window, const struct unpack_op* op) {
    release(run, &window->file.fd);
    long result = make(run, window, op);
    if (result == -EEXIST && op->flags & UNPACK_REPLACE) {
        const int directory = window->directories[UNPACK_ENTER];
        const char* name = text_at(window, op->name);
        long removed = ac_unlinkat(run, directory, name, 0);
        if (removed == -EISDIR) removed = ac_unlinkat(run, directory, name, AT_REMOVEDIR);
        if (removed == -EINTR) return removed;
        if (removed == 0 || removed == -ENOENT) result = make(run, window, op);
    }
    window->file.name = op->name;
    window->file.close_result = 0;
    window->file.missing = result < 0;
    window->file.is_directory = op->code == UNPACK_OPEN_DIRECTORY;
    window->file.unwritable = false;
    window->file.not_owned = false;
    return result;
}

AC_INLINE long write_piece(struct ac_run* run, const struct unpack_window* window,
                           struct unpack_data* data, __u64 address, __u64 size) {
    const long count = ac_pwrite(run, window->file.fd, address, size, data->offset);
    if (count > 0) data->from += count;
    return count == 0 ? -EIO : count;
}

// Returns the bytes copied, or 0 to go on in another way.
AC_INLINE long copy_piece(struct ac_run* run, struct unpack_window* window, int source,
                          struct unpack_data* data, __u64 size) {
    const __u32 copier = window->copier;
    if (copier >= UNPACK_BY_BUFFER) {
        if (size > UNPACK_BUFFER_BYTES) size = UNPACK_BUFFER_BYTES;
        const long got = ac_pread(run, source, window->buffer, size, (__s64)data->from);
        if (got <= 0) return got < 0 ? got : -ENODATA;
        return write_piece(run, window, data, ac_address(run, window->buffer), got);
    }
    const long count = copier == UNPACK_BY_RANGE
                           ? ac_copy_file_range(run, source, &data->from, window->file.fd, size)
                           : ac_sendfile(run, source, &data->from, window->file.fd, size);
    if (count > 0 || count == -EINTR) return count;
    // A refusal has many errnos. A true error comes again from the plain calls.
    window->copier = copier + 1;
    return 0;
}

AC_INLINE long fill(struct ac_run* run, struct unpack_window* window, struct unpack_op* op) {
    struct unpack_data* data = &op->data;
    if (window->file.unwritable) return 0;
    const __u64 size = data->size < MAX_PIECE ? data->size : MAX_PIECE;
    const long count = op->code == UNPACK_WRITE ? write_piece(run, window, data, data->from, size)
                                                : copy_piece(run, window, op->source, data, size);
    if (count < 0) {
        window->file.unwritable = count != -EINTR;
        return count;
    }
    data->offset += count;
    data->size -= count;
    return data->size > 0 ? UNFINISHED : 0;
}

AC_INLINE long change(struct ac_run* run, struct unpack_window* window, struct unpack_op* op) {
    struct unpack_file* file = &window->file;
    const int fd = file->fd;
    const int directory = window->directories[UNPACK_ENTER];
    const char* name = text_at(window, file->name);
    switch (op->code) {
        case UNPACK_WRITE:
        case UNPACK_COPY: return fill(run, window, op);
        case UNPACK_TRUNCATE: return file->unwritable ? 0 : ac_ftruncate(run, fd, op->data.offset);
        case UNPACK_ATTRIBUTE:
            return ac_fsetxattr(run, fd, text_at(window, op->name), op->data.from, op->data.size);
        case UNPACK_OWNER: {
            const struct unpack_owner owner = op->owner;
            const long result = fd >= 0
                                    ? ac_fchown(run, fd, owner.user, owner.group)
                                    : ac_lchownat(run, directory, name, owner.user, owner.group);
            file->not_owned = result < 0 && !file->is_directory;
            return result;
        }
        case UNPACK_MODE: {
            const __u32 mode = file->not_owned ? op->mode & ~SET_ID_BITS : op->mode;
            return fd >= 0 ? ac_fchmod(run, fd, mode) : ac_lchmodat(run, directory, name, mode);
        }
        case UNPACK_TIME:
            window->times[0].nanoseconds = KEEP_TIME;
            window->times[1] = op->time;
            return fd >= 0 ? ac_futimens(run, fd, window->times)
                           : ac_lutimensat(run, directory, name, window->times);
        case UNPACK_GET_TYPE: {
            struct statx* status = &window->status;
            const long result =
                ac_statx(run, directory, name, AT_SYMLINK_NOFOLLOW, STATX_TYPE, status);
            if (result == 0) op->mode = status->stx_mode;
            return result;
        }
        case UNPACK_CLOSE: {
            const long result = release(run, &file->fd);
            return result < 0 ? result : file->close_result;
        }
        default: return -EINVAL;
    }
}

AC_INLINE int step(struct ac_run* run, struct unpack_window* window) {
    if (window->next >= window->count || window->next >= UNPACK_MAX_OPS) return AC_DONE;
    struct unpack_op* op = &window->ops[ac_index(window->next, UNPACK_MAX_OPS)];
    const __u16 code = op->code;

    long result = 0;
    if (code < UNPACK_LEAVE) {
        result = enter(run, window, op);
    } else if (code == UNPACK_LEAVE) {
        release(run, &window->directories[UNPACK_ENTER]);
        release(run, &window->directories[UNPACK_ENTER_SOURCE]);
    } else if (code <= UNPACK_SELECT) {
        result = start(run, window, op);
    } else if (!window->file.missing) {
        result = change(run, window, op);
    }

    // An interrupted close has given up the descriptor, and perhaps the data: it has failed.
    if (result == -EINTR && code != UNPACK_CLOSE) return AC_AGAIN;
    if (result != UNFINISHED) {
        op->result = (__s32)result;
        window->next++;
    }
    return AC_NEXT;
}

AC_WRITES_WITH(openat, openat2, close, statx, pread64, pwrite64, copy_file_range, sendfile64,
               ftruncate, mkdirat, mknodat, symlinkat, linkat, unlinkat, fsetxattr, fchown,
               fchownat, fchmod, fchmodat2, utimensat)
AC_PROGRAM(unpack, struct unpack_window, step)
