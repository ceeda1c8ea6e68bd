// SPDX-License-Identifier: GPL-2.0 OR MIT
// The calls that wait for many descriptors, by the rules of bpf/calls.h. None takes a signal mask.
#pragma once

#include "bpf/calls.h"

#ifdef __bpf__
#include <linux/poll.h>

// linux/eventpoll.h would lay this out wrongly: x86-64 packs it, and eBPF has no __x86_64__. The
// system's other headers tell the architectures apart.
struct epoll_event {
    __u32 events;
    union {
        int fd;
        __u32 u32;
        __u64 u64;
    } data;
}
#if O_DIRECTORY == 0200000
__attribute__((packed))
#endif
;

enum { EPOLL_CLOEXEC = O_CLOEXEC, EPOLL_CTL_ADD = 1, EPOLL_CTL_DEL = 2, EPOLL_CTL_MOD = 3 };
enum { EPOLLIN = 1, EPOLLPRI = 2, EPOLLOUT = 4, EPOLLERR = 8, EPOLLHUP = 0x10 };
enum { EPOLLRDHUP = 0x2000, EPOLLEXCLUSIVE = 1 << 28, EPOLLONESHOT = 1 << 30, EPOLLET = 1U << 31 };
#else
#include <poll.h>
#include <sys/epoll.h>
#endif

// A timespec.
struct ac_timeout {
    __s64 seconds;
    __s64 nanoseconds;
};

AC_BEGIN_WRAPPERS

// A null TIMEOUT means none. Any other is left with the time that remains, so after -EINTR the same
// call goes on where it stopped.
AC_INLINE long ac_ppoll(struct ac_run* run, struct pollfd* fds, __u32 count,
                        struct ac_timeout* timeout) {
    if (!ac_holds(run, fds, count * sizeof *fds)) return -EFAULT;
    if (timeout && !ac_holds(run, timeout, sizeof *timeout)) return -EFAULT;
    return AC_CALL(run, ppoll, ac_held_address(run, fds), count,
                   timeout ? ac_held_address(run, timeout) : 0, 0, 0);
}

AC_INLINE long ac_epoll_create(struct ac_run* run, int flags) {
    return AC_CALL(run, epoll_create1, flags);
}

// EVENT may be null for EPOLL_CTL_DEL.
AC_INLINE long ac_epoll_ctl(struct ac_run* run, int epoll, int operation, int fd,
                            const struct epoll_event* event) {
    if (!event && operation == EPOLL_CTL_DEL) {
        return AC_CALL(run, epoll_ctl, epoll, operation, fd, 0);
    }
    if (!ac_holds(run, event, sizeof *event)) return -EFAULT;
    return AC_CALL(run, epoll_ctl, epoll, operation, fd, ac_held_address(run, event));
}

AC_INLINE long ac_epoll_wait(struct ac_run* run, int epoll, struct epoll_event* events, int count,
                             int timeout_ms) {
    if (!ac_holds(run, events, ac_length(count) * sizeof *events)) return -EFAULT;
    return AC_CALL(run, epoll_pwait, epoll, ac_held_address(run, events), count, timeout_ms, 0);
}

AC_END_WRAPPERS
