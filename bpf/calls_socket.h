// SPDX-License-Identifier: GPL-2.0 OR MIT
// The calls on sockets, by the rules of bpf/calls.h. A kernel call has five arguments at most, so
// sendto and recvfrom go without a peer's address: for that there are sendmsg and recvmsg.
#pragma once

#include "bpf/calls.h"

#ifdef __bpf__
#include <asm/socket.h>
// The kernel's headers leave these to libc.
enum { AF_UNIX = 1, AF_INET = 2, AF_INET6 = 10 };
enum { SOCK_STREAM = 1, SOCK_DGRAM = 2, SOCK_SEQPACKET = 5 };
enum { SOCK_NONBLOCK = O_NONBLOCK, SOCK_CLOEXEC = O_CLOEXEC };
enum { SHUT_RD = 0, SHUT_WR = 1, SHUT_RDWR = 2 };
enum { MSG_PEEK = 2, MSG_TRUNC = 0x20, MSG_DONTWAIT = 0x40, MSG_WAITALL = 0x100 };
enum { MSG_NOSIGNAL = 0x4000, MSG_MORE = 0x8000 };
#else
#include <sys/socket.h>
#endif

AC_BEGIN_WRAPPERS

// A msghdr, and its one iovec. It lies in the window, and holds the caller's addresses.
struct ac_message {
    __u64 peer;
    __u32 peer_size;  // ac_recvmsg sets it
    __u32 padding;
    __u64 vector;
    __u64 vector_count;
    __u64 control;
    __u64 control_size;
    __u64 flags;  // ac_recvmsg sets them
    __u64 buffer;
    __u64 size;
};

// PEER may be null. If anything lies outside the window, sending or receiving it gives -EFAULT.
AC_INLINE void ac_set_message(const struct ac_run* run, struct ac_message* message,
                              const void* buffer, __u64 size, const void* peer, __u32 peer_size) {
    message = (struct ac_message*)ac_checked(run, message, sizeof *message);
    if (!message) return;
    __builtin_memset(message, 0, sizeof *message);
    message->vector_count = 1;
    if (!ac_holds(run, buffer, size) || (peer && !ac_holds(run, peer, peer_size))) {
        // The kernel reads the vector first, so no data is lost.
        message->vector = AC_NO_ADDRESS;
        return;
    }
    message->peer = peer ? ac_held_address(run, peer) : 0;
    message->peer_size = peer_size;
    message->vector = ac_held_address(run, &message->buffer);
    message->buffer = ac_held_address(run, buffer);
    message->size = size;
}

// For a buffer whose size lies in the window too.
AC_INLINE bool ac_holds_sized(const struct ac_run* run, const void* buffer, const __u32* size) {
    size = (const __u32*)ac_checked(run, size, sizeof *size);
    return size && ac_holds(run, buffer, ac_length((int)*size));
}

AC_INLINE long ac_socket(struct ac_run* run, int domain, int type, int protocol) {
    return AC_CALL(run, socket, domain, type, protocol);
}

AC_INLINE long ac_bind(struct ac_run* run, int fd, const void* address, int size) {
    if (!ac_holds(run, address, ac_length(size))) return -EFAULT;
    return AC_CALL(run, bind, fd, ac_held_address(run, address), size);
}

AC_INLINE long ac_listen(struct ac_run* run, int fd, int backlog) {
    return AC_CALL(run, listen, fd, backlog);
}

// PEER and PEER_SIZE may both be null.
AC_INLINE long ac_accept(struct ac_run* run, int fd, void* peer, __u32* peer_size, int flags) {
    if (peer_size && !ac_holds(run, peer_size, sizeof *peer_size)) return -EFAULT;
    if (!peer) return AC_CALL(run, accept4, fd, 0, 0, flags);
    if (!ac_holds_sized(run, peer, peer_size)) return -EFAULT;
    return AC_CALL(run, accept4, fd, ac_held_address(run, peer), ac_held_address(run, peer_size),
                   flags);
}

// After -EINTR the attempt goes on, so keep the socket and call this again.
AC_INLINE long ac_connect(struct ac_run* run, int fd, const void* address, int size) {
    if (!ac_holds(run, address, ac_length(size))) return -EFAULT;
    return AC_CALL(run, connect, fd, ac_held_address(run, address), size);
}

AC_INLINE long ac_shutdown(struct ac_run* run, int fd, int how) {
    return AC_CALL(run, shutdown, fd, how);
}

AC_INLINE long ac_getsockname(struct ac_run* run, int fd, void* address, __u32* size) {
    if (!ac_holds_sized(run, address, size)) return -EFAULT;
    return AC_CALL(run, getsockname, fd, ac_held_address(run, address), ac_held_address(run, size));
}

AC_INLINE long ac_getpeername(struct ac_run* run, int fd, void* address, __u32* size) {
    if (!ac_holds_sized(run, address, size)) return -EFAULT;
    return AC_CALL(run, getpeername, fd, ac_held_address(run, address), ac_held_address(run, size));
}

AC_INLINE long ac_getsockopt(struct ac_run* run, int fd, int level, int name, void* value,
                             __u32* size) {
    if (!ac_holds_sized(run, value, size)) return -EFAULT;
    return AC_CALL(run, getsockopt, fd, level, name, ac_held_address(run, value),
                   ac_held_address(run, size));
}

AC_INLINE long ac_setsockopt(struct ac_run* run, int fd, int level, int name, const void* value,
                             __u32 size) {
    if (!ac_holds(run, value, size)) return -EFAULT;
    return AC_CALL(run, setsockopt, fd, level, name, ac_held_address(run, value), size);
}

AC_INLINE long ac_send(struct ac_run* run, int fd, const void* buffer, __u64 size, int flags) {
    if (!ac_holds(run, buffer, size)) return -EFAULT;
    return AC_CALL(run, sendto, fd, ac_held_address(run, buffer), size, flags);
}

AC_INLINE long ac_recv(struct ac_run* run, int fd, void* buffer, __u64 size, int flags) {
    if (!ac_holds(run, buffer, size)) return -EFAULT;
    return AC_CALL(run, recvfrom, fd, ac_held_address(run, buffer), size, flags);
}

AC_INLINE long ac_sendmsg(struct ac_run* run, int fd, const struct ac_message* message, int flags) {
    if (!ac_holds(run, message, sizeof *message)) return -EFAULT;
    return AC_CALL(run, sendmsg, fd, ac_held_address(run, message), flags);
}

AC_INLINE long ac_recvmsg(struct ac_run* run, int fd, struct ac_message* message, int flags) {
    if (!ac_holds(run, message, sizeof *message)) return -EFAULT;
    return AC_CALL(run, recvmsg, fd, ac_held_address(run, message), flags);
}

AC_END_WRAPPERS
