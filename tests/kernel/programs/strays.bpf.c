// SPDX-License-Identifier: GPL-2.0 OR MIT
// Gives each pointer of each of the kit's calls a place outside the window, and keeps the results.
#include "bpf/anycall.h"

#include "bpf/calls_poll.h"
#include "bpf/calls_socket.h"
#include "bpf/calls_write.h"
#include "tests/kernel/programs/strays.h"

#define KEEP(call) (*result++ = (__s32)(call))

// A call that is made after all gives EBADF.
enum { NO_FD = 1 << 30 };

static const __u64 global[64] = {'.'};

// Each of these takes text.
AC_INLINE __s32* try_texts(struct ac_run* run, void* good, const char* bad, __s32* result) {
    KEEP(ac_openat(run, NO_FD, bad, O_RDONLY, 0));
    KEEP(ac_fused_openat(run, NO_FD, bad, O_RDONLY));
    KEEP(ac_readlinkat(run, NO_FD, bad, good, 8));
    KEEP(ac_statx(run, NO_FD, bad, AT_EMPTY_PATH, 0, good));
    KEEP(ac_fused_statx(run, NO_FD, bad, 0, 0, good));
    KEEP(ac_listxattrat(run, NO_FD, bad, 0, good, 8));
    KEEP(ac_getxattrat(run, NO_FD, bad, 0, good, good, 8, good));
    KEEP(ac_getxattrat(run, NO_FD, good, 0, bad, good, 8, good));
    KEEP(ac_open_beneath(run, NO_FD, bad, good));
    KEEP(ac_mkdirat(run, NO_FD, bad, 0));
    KEEP(ac_mknodat(run, NO_FD, bad, 0, 0));
    KEEP(ac_symlinkat(run, bad, NO_FD, good));
    KEEP(ac_symlinkat(run, good, NO_FD, bad));
    KEEP(ac_linkat(run, NO_FD, bad, NO_FD, good));
    KEEP(ac_linkat(run, NO_FD, good, NO_FD, bad));
    KEEP(ac_unlinkat(run, NO_FD, bad, 0));
    KEEP(ac_renameat(run, NO_FD, bad, NO_FD, good, 0));
    KEEP(ac_renameat(run, NO_FD, good, NO_FD, bad, 0));
    KEEP(ac_fsetxattr(run, NO_FD, bad, 0, 0));
    KEEP(ac_lchownat(run, NO_FD, bad, 0, 0));
    KEEP(ac_lchmodat(run, NO_FD, bad, 0));
    KEEP(ac_lutimensat(run, NO_FD, bad, good));
    KEEP(ac_fstatat(run, NO_FD, bad, good, 0));
    KEEP(ac_faccessat(run, NO_FD, bad, F_OK));
    return result;
}

// Each of these takes SIZE bytes, or a structure of more than four.
AC_INLINE __s32* try_buffers(struct ac_run* run, void* good, void* bad, __u32* size,
                             __s32* result) {
    KEEP(ac_read(run, NO_FD, bad, *size));
    KEEP(ac_pread(run, NO_FD, bad, *size, 0));
    KEEP(ac_getdents(run, NO_FD, bad, *size));
    KEEP(ac_readlinkat(run, NO_FD, good, bad, (int)*size));
    KEEP(ac_statx(run, NO_FD, good, 0, 0, bad));
    KEEP(ac_fused_statx(run, NO_FD, good, 0, 0, bad));
    KEEP(ac_fstatx(run, NO_FD, 0, bad));
    KEEP(ac_listxattrat(run, NO_FD, good, 0, bad, *size));
    KEEP(ac_getxattrat(run, NO_FD, good, 0, good, bad, *size, good));
    KEEP(ac_getxattrat(run, NO_FD, good, 0, good, good, *size, bad));
    KEEP(ac_open_beneath(run, NO_FD, good, bad));
    KEEP(ac_write(run, NO_FD, bad, *size));
    KEEP(ac_copy_file_range(run, NO_FD, bad, NO_FD, 1));
    KEEP(ac_sendfile(run, NO_FD, bad, NO_FD, 1));
    KEEP(ac_futimens(run, NO_FD, bad));
    KEEP(ac_lutimensat(run, NO_FD, good, bad));
    KEEP(ac_bind(run, NO_FD, bad, (int)*size));
    KEEP(ac_connect(run, NO_FD, bad, (int)*size));
    KEEP(ac_getsockopt(run, NO_FD, 0, 0, bad, size));
    KEEP(ac_setsockopt(run, NO_FD, 0, 0, bad, *size));
    KEEP(ac_send(run, NO_FD, bad, *size, 0));
    KEEP(ac_recv(run, NO_FD, bad, *size, 0));
    KEEP(ac_sendmsg(run, NO_FD, bad, 0));
    ac_set_message(run, bad, good, *size, NULL, 0);
    KEEP(ac_recvmsg(run, NO_FD, bad, 0));
    KEEP(ac_pwrite(run, NO_FD, bad, *size, 0));
    KEEP(ac_fsetxattr(run, NO_FD, good, bad, *size));
    KEEP(ac_fstatat(run, NO_FD, good, bad, 0));
    ac_set_iovec(run, bad, good, *size);
    KEEP(ac_readv(run, NO_FD, bad, 1));
    KEEP(ac_writev(run, NO_FD, bad, 1));
    KEEP(ac_copy_from_caller(run, bad, run->address, *size));
    KEEP(ac_copy_to_caller(run, ac_address(run, good), bad, *size));
    KEEP(ac_getsockname(run, NO_FD, bad, size));
    KEEP(ac_getpeername(run, NO_FD, bad, size));
    KEEP(ac_epoll_ctl(run, NO_FD, EPOLL_CTL_ADD, NO_FD, bad));
    KEEP(ac_epoll_wait(run, NO_FD, bad, 1, 0));
    KEEP(ac_ppoll(run, bad, 1, good));
    KEEP(ac_ppoll(run, bad ? good : bad, 1, bad));
    // A null peer is no mistake, but then its size is.
    KEEP(bad ? ac_accept(run, NO_FD, bad, size, 0) : ac_accept(run, NO_FD, good, bad, 0));
    return result;
}

AC_INLINE void try_messages(struct ac_run* run, struct strays_window* w, void* bad, __s32* result) {
    struct ac_iovec* iovec = (struct ac_iovec*)w->room;
    ac_set_iovec(run, iovec, bad, w->size);
    KEEP(ac_writev(run, w->socket, iovec, 1));
    KEEP(ac_readv(run, w->socket, iovec, 1));
    struct ac_message* message = (struct ac_message*)w->room;
    ac_set_message(run, message, bad, w->size, NULL, 0);
    KEEP(ac_sendmsg(run, w->socket, message, 0));
    KEEP(ac_recvmsg(run, w->socket, message, MSG_DONTWAIT));
    if (bad) ac_set_message(run, message, w->last, 1, bad, w->size);
    KEEP(ac_sendmsg(run, w->socket, message, 0));
    KEEP(ac_recvmsg(run, w->socket, message, MSG_DONTWAIT));
}

AC_INLINE void try_stray(struct ac_run* run, struct strays_window* w, enum stray kind, void* bad) {
    __s32* result = try_texts(run, w->room, bad, w->results[kind]);
    result = try_buffers(run, w->room, bad, &w->size, result);
    KEEP(ac_accept(run, NO_FD, w->room, bad, 0));
    KEEP(ac_getsockopt(run, NO_FD, 0, 0, w->room, bad));
    w->addresses[kind] = ac_address(run, bad);
    try_messages(run, w, bad, w->messages[kind]);
}

AC_INLINE int step(struct ac_run* run, struct strays_window* w) {
    __u64 stack[32] = {'.'};
    // NOLINTBEGIN(performance-no-int-to-ptr): they are mistakes on purpose
    try_stray(run, w, STRAY_STACK, stack);
    try_stray(run, w, STRAY_GLOBAL, (void*)global);
    try_stray(run, w, STRAY_HEAP, (void*)w->heap);
    try_stray(run, w, STRAY_NULL, NULL);
    try_stray(run, w, STRAY_BEFORE, (void*)((__u64)w - 8));
    try_stray(run, w, STRAY_AFTER, (void*)((__u64)(w + 1) + 8));
    // NOLINTEND(performance-no-int-to-ptr)

    char* near_end = &w->last[4];
    __s32* result = try_buffers(run, w->room, near_end, &w->size, w->overruns);
    KEEP(ac_read(run, NO_FD, near_end, 5));
    KEEP(ac_read(run, NO_FD, near_end, ~0ULL));
    try_messages(run, w, near_end, w->messages[STRAY_KINDS]);
    w->to_the_end = (__s32)ac_recv(run, w->socket, near_end, 4, MSG_DONTWAIT);
    return AC_DONE;
}

AC_WRITES_WITH(accept4, bind, connect, copy_file_range, fchmodat2, fchownat, fsetxattr, getdents64,
               getsockopt, getxattrat, linkat, listxattrat, mkdirat, mknodat, openat, openat2,
               pread64, read, readlinkat, recvfrom, recvmsg, renameat2, sendfile64, sendmsg, sendto,
               setsockopt, statx, symlinkat, unlinkat, utimensat, write, copy_from_caller,
               copy_to_caller, epoll_ctl, epoll_pwait, faccessat, getpeername, getsockname,
               newfstatat, ppoll, pwrite64, readv, writev)
AC_PROGRAM(strays, struct strays_window, step)
