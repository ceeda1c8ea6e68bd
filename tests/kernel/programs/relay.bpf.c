// SPDX-License-Identifier: GPL-2.0 OR MIT
// Takes ten bytes from the caller's heap through a connection to a file, and back with their halves
// swapped.
#include "bpf/anycall.h"

#include "bpf/calls_poll.h"
#include "bpf/calls_socket.h"
#include "bpf/calls_write.h"
#include "tests/kernel/programs/relay.h"

#define KEEP(call) (*result++ = (call))

struct relay_window {
    struct relay_request request;
    struct ac_iovec iovecs[2];
    struct ac_timeout timeout;
    struct pollfd wanted;
    struct epoll_event events[2];
    struct stat status;
    char bytes[10];
};

AC_INLINE long watch(struct ac_run* run, struct relay_window* w, int epoll, int fd, __u64 data) {
    w->events[0].events = EPOLLOUT;
    w->events[0].data.u64 = data;
    return ac_epoll_ctl(run, epoll, EPOLL_CTL_ADD, fd, w->events);
}

AC_INLINE int step(struct ac_run* run, struct relay_window* w) {
    struct relay_request* r = &w->request;
    __s64* result = r->results;
    w->wanted.fd = r->far;
    w->wanted.events = POLLIN;
    w->timeout.nanoseconds = 1000000;
    KEEP(ac_ppoll(run, &w->wanted, 1, &w->timeout));
    r->time_left = w->timeout.nanoseconds;

    KEEP(ac_copy_from_caller(run, w->bytes, r->heap, 10));
    ac_set_iovec(run, &w->iovecs[0], &w->bytes[5], 5);
    ac_set_iovec(run, &w->iovecs[1], w->bytes, 5);
    KEEP(ac_writev(run, r->near, w->iovecs, 2));
    KEEP(ac_ppoll(run, &w->wanted, 1, NULL));
    ac_set_iovec(run, &w->iovecs[0], w->bytes, 3);
    ac_set_iovec(run, &w->iovecs[1], &w->bytes[3], 7);
    KEEP(ac_readv(run, r->far, w->iovecs, 2));
    KEEP(ac_copy_to_caller(run, r->heap, w->bytes, 10));

    KEEP(ac_pwrite(run, r->file, w->bytes, 10, 0));
    KEEP(ac_pwrite(run, r->file, r->heap, 4, 10));
    KEEP(ac_fdatasync(run, r->file));
    KEEP(ac_fcntl(run, r->file, F_SETFD, FD_CLOEXEC));
    KEEP(ac_fstatat(run, r->directory, r->name, &w->status, 0));
    r->file_size = w->status.st_size;
    KEEP(ac_faccessat(run, r->directory, r->name, R_OK | X_OK));
    KEEP(ac_getsockname(run, r->near, r->names[0], &r->name_sizes[0]));
    KEEP(ac_getpeername(run, r->far, r->names[1], &r->name_sizes[1]));

    const int epoll = (int)ac_epoll_create(run, EPOLL_CLOEXEC);
    KEEP(watch(run, w, epoll, r->near, 0x1122334455667788));
    KEEP(watch(run, w, epoll, r->far, 0x0102030405060708));
    KEEP(ac_epoll_wait(run, epoll, w->events, 2, -1));
    r->event_data[0] = w->events[0].data.u64;
    r->event_data[1] = w->events[1].data.u64;
    KEEP(ac_epoll_ctl(run, epoll, EPOLL_CTL_DEL, r->far, NULL));
    ac_close(run, epoll);
    return AC_DONE;
}

AC_WRITES_WITH(close, copy_from_caller, copy_to_caller, epoll_create1, epoll_ctl, epoll_pwait,
               faccessat, fcntl, fdatasync, getpeername, getsockname, newfstatat, ppoll, pwrite64,
               readv, writev)
AC_PROGRAM(relay, struct relay_window, step)
