// A program that has only its window may use only the epoll sets that its job created. The
// application's sets hold the application's pointers, which its event loop follows.
//
// A number proves nothing: the application or another job can close it, and a different set can
// take it. So each of the program's numbers stands for a held descriptor, and the calls use that.
#include <stdlib.h>
#include <sys/epoll.h>

#include "libanycall/bytecode/machine.h"

// It bounds the searches, here and in the list of held descriptors.
enum { MAX_EPOLL_FDS = 64 };

struct ac_epoll_set {
    int fd;  // as the program knows it
    struct ac_held_fd held;
    LIST_ENTRY(ac_epoll_set) link;
};

static struct ac_epoll_set* find_set(const struct ac_machine* machine, long fd) {
    struct ac_epoll_set* set;
    LIST_FOREACH(set, &machine->epoll_sets, link) {
        if (set->fd == fd) break;
    }
    return set;
}

static void drop_set(struct ac_machine* machine, struct ac_epoll_set* set) {
    if (!set) return;
    LIST_REMOVE(set, link);
    machine->epoll_set_count--;
    ac_close_held(machine, &set->held);
    free(set);
}

// Gives the program a number for ORIGINAL, or for a new set if that is null. COMMAND and MIN_FD are
// fcntl's.
static long add_set(struct ac_machine* machine, const struct ac_epoll_set* original, long command,
                    long min_fd) {
    if (machine->epoll_set_count == MAX_EPOLL_FDS) return -EMFILE;
    struct ac_epoll_set* set = malloc(sizeof *set);
    if (!set) return -ENOMEM;
    long fd = original ? ac_hold_duplicate(machine, &set->held, original->held.fd)
                       : ac_hold_new_epoll(machine, &set->held);
    if (fd >= 0) {
        fd = AC_OWN_CALL(machine, fcntl, fd, command, min_fd);
        if (fd < 0) ac_close_held(machine, &set->held);
    }
    if (fd < 0) {
        free(set);
        return fd;
    }
    drop_set(machine, find_set(machine, fd));  // someone else has closed it
    set->fd = (int)fd;
    LIST_INSERT_HEAD(&machine->epoll_sets, set, link);
    machine->epoll_set_count++;
    return fd;
}

long ac_epoll_create(struct ac_machine* machine, long flags) {
    if (flags & ~(long)EPOLL_CLOEXEC) return -EINVAL;
    return add_set(machine, NULL, flags ? F_DUPFD_CLOEXEC : F_DUPFD, 0);
}

long ac_epoll_duplicate(struct ac_machine* machine, long fd, long command, long min_fd) {
    return add_set(machine, find_set(machine, fd), command, min_fd);
}

int ac_epoll_held_fd(const struct ac_machine* machine, long fd) {
    const struct ac_epoll_set* set = find_set(machine, fd);
    return set ? set->held.fd : -1;
}

void ac_epoll_forget(struct ac_machine* machine, long fd) {
    drop_set(machine, find_set(machine, fd));
}

void ac_epoll_forget_all(struct ac_machine* machine) {
    for (struct ac_epoll_set *set = LIST_FIRST(&machine->epoll_sets), *next; set; set = next) {
        next = LIST_NEXT(set, link);
        drop_set(machine, set);
    }
}
