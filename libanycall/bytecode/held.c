// Descriptors that the interpreter has checked and still relies on. All jobs share one table of
// descriptors, so without this list a job on another thread could close such a number, and have a
// different file take it. No kernel call but close frees a number.
#include <pthread.h>
#include <sys/epoll.h>

#include "libanycall/bytecode/machine.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, ac_held_fd) all_held = LIST_HEAD_INITIALIZER(all_held);

static void lock(void) { pthread_mutex_lock(&mutex); }
static void unlock(void) { pthread_mutex_unlock(&mutex); }

// A child of fork has none of the other threads, so it must not inherit the list in mid-change.
static void lock_list(void) {
    static bool handles_fork;
    lock();
    if (!handles_fork) handles_fork = pthread_atfork(lock, unlock, unlock) == 0;
}

static bool is_held(int fd) {
    const struct ac_held_fd* held;
    LIST_FOREACH(held, &all_held, link) {
        if (held->fd == fd) return true;
    }
    return false;
}

static long insert(struct ac_held_fd* held, long fd) {
    held->fd = (int)fd;
    if (fd >= 0) LIST_INSERT_HEAD(&all_held, held, link);
    return fd;
}

long ac_hold(struct ac_machine* machine, struct ac_held_fd* held, int fd) {
    lock_list();
    const bool is_lost = is_held(fd) || AC_OWN_CALL(machine, fcntl, fd, F_GETFD) < 0;
    const long result = insert(held, is_lost ? -EBADF : fd);
    unlock();
    return result;
}

long ac_hold_new_epoll(struct ac_machine* machine, struct ac_held_fd* held) {
    lock_list();
    const long result = insert(held, AC_OWN_CALL(machine, epoll_create1, EPOLL_CLOEXEC));
    unlock();
    return result;
}

long ac_hold_duplicate(struct ac_machine* machine, struct ac_held_fd* held, int fd) {
    lock_list();
    const long result = insert(held, AC_OWN_CALL(machine, fcntl, fd, F_DUPFD_CLOEXEC));
    unlock();
    return result;
}

void ac_close_held(struct ac_machine* machine, struct ac_held_fd* held) {
    lock_list();
    LIST_REMOVE(held, link);
    AC_OWN_CALL(machine, close, held->fd);
    unlock();
}

long ac_close_unless_held(struct ac_machine* machine, int fd) {
    lock_list();
    const long result = is_held(fd) ? -EBADF : AC_OWN_CALL(machine, close, fd);
    unlock();
    return result;
}
