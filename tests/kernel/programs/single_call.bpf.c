// SPDX-License-Identifier: GPL-2.0 OR MIT
// Makes the call that its window names, past the typed wrappers and their checks.
#include "tests/kernel/programs/single_call.h"
#include "bpf/anycall.h"

#define CASE(name, ...) \
    case ANYCALL_NR_##name: return AC_CALL(run, name, __VA_ARGS__)

AC_INLINE long make_call(struct ac_run* run, __u64 call, const __u64* a) {
    switch (call) {
        CASE(copy_from_caller, a[0], a[1], a[2]);
        CASE(copy_to_caller, a[0], a[1], a[2]);
        CASE(epoll_create1, a[0]);
        CASE(epoll_ctl, a[0], a[1], a[2], a[3]);
        CASE(epoll_pwait, a[0], a[1], a[2], a[3], a[4]);
        CASE(faccessat, a[0], a[1], a[2]);
        CASE(fcntl, a[0], a[1], a[2]);
        CASE(fdatasync, a[0]);
        CASE(getpeername, a[0], a[1], a[2]);
        CASE(getsockname, a[0], a[1], a[2]);
        CASE(newfstatat, a[0], a[1], a[2], a[3]);
        CASE(ppoll, a[0], a[1], a[2], a[3], a[4]);
        CASE(readv, a[0], a[1], a[2]);
        CASE(writev, a[0], a[1], a[2]);
        default: return -ENOSYS;
    }
}

static long call_once(__u64 turn, void* context) {
    (void)turn;
    struct ac_run* run = context;
    struct single_call_window* window = run->window;
    window->result = make_call(run, window->call, window->arguments);
    return window->result < 0 ? AC_BREAK : AC_CONTINUE;
}

AC_INLINE int step(struct ac_run* run, struct single_call_window* window) {
    ac_loop((__u32)window->repeats + 1, call_once, run);
    if (window->result != -EINTR) return window->is_endless ? AC_NEXT : AC_DONE;
    if (window->afterwards == ANYCALL_NR_getpid) ac_getpid(run);
    if (window->afterwards == ANYCALL_NR_copy_to_caller) ac_copy_to_caller(run, 0, window, 1);
    return AC_AGAIN;
}

AC_WRITES_WITH(copy_from_caller, copy_to_caller, epoll_create1, epoll_ctl, epoll_pwait, faccessat,
               fcntl, fdatasync, getpeername, getpid, getsockname, newfstatat, ppoll, readv, writev)
AC_PROGRAM(single_call, struct single_call_window, step)
