// SPDX-License-Identifier: GPL-2.0 OR MIT
// The calls on sockets, and those that wait for descriptors.
#pragma once

#include <endian.h>
#include <poll.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <time.h>

#include "request.h"

int LIBC(socket)(int domain, int type, int protocol) {
    return CALL(socket, domain, type, protocol);
}

int LIBC(bind)(int fd, const void* name, socklen_t size) { return CALL(bind, fd, name, size); }
int LIBC(listen)(int fd, int backlog) { return CALL(listen, fd, backlog); }
int LIBC(shutdown)(int fd, int how) { return CALL(shutdown, fd, how); }

int LIBC(connect)(int fd, const void* name, socklen_t size) {
    return CALL(connect, fd, name, size);
}

int LIBC(accept4)(int fd, void* peer, socklen_t* size, int flags) {
    return CALL(accept4, fd, peer, size, flags);
}

int LIBC(accept)(int fd, void* peer, socklen_t* size) { return LIBC(accept4)(fd, peer, size, 0); }

int LIBC(getsockname)(int fd, void* name, socklen_t* size) {
    return CALL(getsockname, fd, name, size);
}

int LIBC(getpeername)(int fd, void* name, socklen_t* size) {
    return CALL(getpeername, fd, name, size);
}

int LIBC(getsockopt)(int fd, int level, int name, void* value, socklen_t* size) {
    return CALL(getsockopt, fd, level, name, value, size);
}

int LIBC(setsockopt)(int fd, int level, int name, const void* value, socklen_t size) {
    return CALL(setsockopt, fd, level, name, value, size);
}

ssize_t LIBC(send)(int fd, const void* from, size_t size, int flags) {
    return LONG_CALL(sendto, fd, from, size, flags);
}

ssize_t LIBC(recv)(int fd, void* into, size_t size, int flags) {
    return LONG_CALL(recvfrom, fd, into, size, flags);
}

ssize_t LIBC(sendmsg)(int fd, const struct msghdr* message, int flags) {
    return LONG_CALL(sendmsg, fd, message, flags);
}

ssize_t LIBC(recvmsg)(int fd, struct msghdr* message, int flags) {
    return LONG_CALL(recvmsg, fd, message, flags);
}

// A kernel call has five arguments at most, so these two go as messages.
ssize_t LIBC(sendto)(int fd, void* from, size_t size, int flags, void* peer, socklen_t peer_size) {
    struct iovec part = {from, size};
    const struct msghdr message = {peer, peer_size, &part, 1};
    return LIBC(sendmsg)(fd, &message, flags);
}

ssize_t LIBC(recvfrom)(int fd, void* into, size_t size, int flags, void* peer,
                       socklen_t* peer_size) {
    struct iovec part = {into, size};
    struct msghdr message = {peer, peer ? *peer_size : 0, &part, 1};
    const ssize_t result = LIBC(recvmsg)(fd, &message, flags);
    if (result >= 0 && peer) *peer_size = message.msg_namelen;
    return result;
}

// The kernel takes the time that has passed off LEFT, so a restart keeps the deadline.
int LIBC(poll)(struct pollfd* fds, nfds_t count, int timeout) {
    struct timespec left = {timeout / 1000, timeout % 1000 * 1000000L};
    return CALL(ppoll, fds, count, timeout < 0 ? NULL : &left, 0, 0);
}

int LIBC(epoll_create1)(int flags) { return CALL(epoll_create1, flags); }
int LIBC(epoll_create)(int size) {
    return size > 0 ? LIBC(epoll_create1)(0) : (int)fail_with(EINVAL);
}

int LIBC(epoll_ctl)(int epoll, int operation, int fd, struct epoll_event* event) {
    return CALL(epoll_ctl, epoll, operation, fd, event);
}

int LIBC(epoll_wait)(int epoll, struct epoll_event* events, int count, int timeout) {
    return CALL(epoll_pwait, epoll, events, count, timeout, 0);
}

uint16_t LIBC(htons)(uint16_t value) { return htobe16(value); }
uint16_t LIBC(ntohs)(uint16_t value) { return be16toh(value); }
uint32_t LIBC(htonl)(uint32_t value) { return htobe32(value); }
uint32_t LIBC(ntohl)(uint32_t value) { return be32toh(value); }
