#include "libanycall/files.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "bpf/readdirplus.h"
#include "bpf/vector.h"
#include "bpf/vector_stat.h"

// Asks for as many of the paths as fit. One that is too long keeps just enough to fail as such.
static void request_paths(struct vector_window* window, int dirfd, int flags,
                          const char* const* paths, size_t count) {
    window->dirfd = dirfd;
    window->flags = flags;
    window->count = window->next = 0;
    for (size_t at = 0; window->count < MIN(count, VECTOR_MAX_ITEMS); window->count++) {
        const size_t size = strnlen(paths[window->count], PATH_MAX);
        if (at + size >= VECTOR_NAME_BYTES) break;
        memcpy(&window->names[at], paths[window->count], size);
        window->names[at + size] = '\0';
        window->items[window->count].name = (__u32)at;
        at += size + 1;
    }
}

static int cancel(int* results, size_t done, size_t count) {
    while (done < count) results[done++] = -ECANCELED;
    return -ECANCELED;
}

int ac_vector_open(struct ac_job* job, int dirfd, const char* const* paths, size_t count, int flags,
                   mode_t mode, int* fds) {
    if (ac_job_program(job) != &vector_open_program) return -EINVAL;
    struct vector_window* window = ac_job_window(job);
    window->mode = mode;
    for (size_t done = 0; done < count;) {
        request_paths(window, dirfd, flags, paths + done, count - done);
        const bool ran = ac_job_run(job);
        for (__u32 item = 0; item < window->next; item++) fds[done++] = window->items[item].fd;
        if (!ran) return cancel(fds, done, count);
    }
    return 0;
}

int ac_vector_close(struct ac_job* job, const int* fds, size_t count, int* results) {
    if (ac_job_program(job) != &vector_close_program) return -EINVAL;
    struct vector_window* window = ac_job_window(job);
    for (size_t done = 0; done < count;) {
        window->next = 0;
        window->count = (__u32)MIN(count - done, VECTOR_MAX_ITEMS);
        for (__u32 item = 0; item < window->count; item++) {
            window->items[item].fd = fds[done + item];
        }
        const bool ran = ac_job_run(job);
        for (__u32 item = 0; item < window->next; item++) {
            results[done++] = window->items[item].closed;
        }
        if (!ran) return cancel(results, done, count);
    }
    return 0;
}

int ac_vector_stat(struct ac_job* job, int dirfd, const char* const* paths, size_t count, int flags,
                   unsigned mask, struct statx* statuses, int* results) {
    if (ac_job_program(job) != &vector_stat_program) return -EINVAL;
    struct vector_stat_window* window = ac_job_window(job);
    window->mask = mask;
    for (size_t done = 0; done < count;) {
        request_paths(&window->paths, dirfd, flags, paths + done, count - done);
        const bool ran = ac_job_run(job);
        for (__u32 item = 0; item < window->paths.next; item++, done++) {
            results[done] = window->results[item];
            statuses[done] = results[done] == 0 ? window->statuses[item] : (struct statx){0};
        }
        if (!ran) return cancel(results, done, count);
    }
    return 0;
}

static ssize_t read_entries(struct ac_job* job, __u32 bytes) {
    struct readdirplus_window* window = ac_job_window(job);
    window->read_bytes = bytes;
    window->count = window->next = window->end = 0;
    window->result = 0;
    if (!ac_job_run(job)) return -ECANCELED;
    return window->result < 0 ? window->result : (ssize_t)window->count;
}

// Goes back in the directory, so that the next read starts after the first COUNT entries.
static ssize_t keep_only(struct readdirplus_window* window, size_t count) {
    const size_t last = window->entries[count - 1].name - offsetof(struct ac_record, name);
    const off_t next = ac_record_at(window->records, last, READDIRPLUS_RECORD_BYTES)->offset;
    return lseek(window->fd, next, SEEK_SET) < 0 ? -errno : (ssize_t)count;
}

ssize_t ac_readdirplus(struct ac_job* job, int fd, struct ac_entry* entries, size_t room) {
    if (ac_job_program(job) != &readdirplus_program || room < AC_LEAST_ENTRIES) return -EINVAL;
    struct readdirplus_window* window = ac_job_window(job);
    window->fd = fd;
    const __u32 bytes = (__u32)MIN(room, READDIRPLUS_MAX_ENTRIES) * AC_SHORTEST_RECORD;
    ssize_t count = read_entries(job, bytes);
    // A record that does not fit gives EINVAL, or on FUSE may look like the end.
    if (bytes < AC_LONGEST_RECORD && (count == 0 || count == -EINVAL)) {
        count = read_entries(job, AC_LONGEST_RECORD);
        if (count > (ssize_t)room) count = keep_only(window, room);
    }

    for (ssize_t index = 0; index < count; index++) {
        const struct readdirplus_entry* from = &window->entries[index];
        struct ac_entry* entry = &entries[index];
        // FUSE allows longer names, which must not pass for other files' once they are cut.
        const char* name = &window->records[from->name];
        const size_t size = strnlen(name, sizeof entry->name - 1);
        memcpy(entry->name, name, size);
        entry->name[size] = '\0';
        entry->whole_name = name;
        entry->result = name[size] == '\0' ? from->result : -ENAMETOOLONG;
        entry->status = entry->result == 0 ? from->status : (struct statx){0};
    }
    return count;
}
