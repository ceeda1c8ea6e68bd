// SPDX-License-Identifier: GPL-2.0 OR MIT
// Makes each of the kit's calls that no tool makes, and keeps the results.
#include "bpf/anycall.h"

#include "bpf/calls_socket.h"
#include "bpf/calls_write.h"
#include "tests/kernel/programs/tour.h"

AC_INLINE void use_file(struct ac_run* run, struct tour_window* w) {
    const int at = w->directory;
    const int fd = (int)ac_openat(run, at, w->old_name, O_RDWR | O_CREAT, 0600);
    w->results.write = ac_write(run, fd, w->text, 5);
    w->results.fsync = ac_fsync(run, fd);
    w->results.lseek = ac_lseek(run, fd, -4, SEEK_END);
    w->results.read = ac_read(run, fd, w->read, 3);
    w->results.fstatx = ac_fstatx(run, fd, STATX_SIZE, &w->status);
    w->results.renameat = ac_renameat(run, at, w->old_name, at, w->new_name, 0);
    w->results.renameat_again = ac_renameat(run, at, w->old_name, at, w->new_name, 0);
    ac_close(run, fd);
}

AC_INLINE void use_sockets(struct ac_run* run, struct tour_window* w) {
    const int listener = (int)ac_socket(run, AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    const int near = (int)ac_socket(run, AF_UNIX, SOCK_STREAM, 0);
    w->results.bind = ac_bind(run, listener, w->address, (int)w->address_size);
    w->results.listen = ac_listen(run, listener, 1);
    w->results.connect = ac_connect(run, near, w->address, (int)w->address_size);
    w->peer_size = sizeof w->peer;
    const int far = (int)ac_accept(run, listener, w->peer, &w->peer_size, SOCK_NONBLOCK);

    w->option_size = sizeof w->option;
    w->results.setsockopt =
        ac_setsockopt(run, near, SOL_SOCKET, SO_SNDBUF, &w->option, sizeof w->option);
    w->results.getsockopt =
        ac_getsockopt(run, near, SOL_SOCKET, SO_SNDBUF, &w->option_back, &w->option_size);

    w->results.early_recv = ac_recv(run, near, w->received, 7, MSG_DONTWAIT);
    w->results.send = ac_send(run, near, w->text, 2, 0);
    w->results.recv = ac_recv(run, far, w->received, 7, 0);
    struct ac_message* message = (struct ac_message*)w->message;
    ac_set_message(run, message, w->text, 4, NULL, 0);
    w->results.sendmsg = ac_sendmsg(run, far, message, 0);
    ac_set_message(run, message, w->message_received, 7, NULL, 0);
    w->results.recvmsg = ac_recvmsg(run, near, message, 0);

    w->results.shutdown = ac_shutdown(run, near, SHUT_WR);
    w->results.last_recv = ac_recv(run, far, w->received, 7, 0);
    w->results.late_send = ac_send(run, near, w->text, 1, MSG_NOSIGNAL);
    ac_close(run, far);
    ac_close(run, near);
    ac_close(run, listener);
}

AC_INLINE int step(struct ac_run* run, struct tour_window* window) {
    use_file(run, window);
    use_sockets(run, window);
    return AC_DONE;
}

AC_WRITES_WITH(openat, write, fsync, lseek, read, statx, renameat2, close, socket, bind, listen,
               connect, accept4, setsockopt, getsockopt, recvfrom, sendto, sendmsg, recvmsg,
               shutdown)
AC_PROGRAM(tour, struct tour_window, step)
