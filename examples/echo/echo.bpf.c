// A server's whole loop. A step is one call, and the window says which comes next, so a signal may
// end the run anywhere.
#include "bpf/anycall.h"

#include "bpf/calls_socket.h"
#include "echo.h"

AC_INLINE int accept_step(struct ac_run* run, struct echo_window* window) {
    if (window->clients_left == 0) return AC_DONE;
    const long client = ac_accept(run, window->listener, NULL, NULL, SOCK_CLOEXEC);
    if (client == -EINTR) return AC_AGAIN;
    if (client < 0) {
        window->error = (__s32)-client;
        return AC_DONE;
    }
    window->client = (__s32)client;
    window->received = window->sent = 0;
    return AC_NEXT;
}

AC_INLINE int step(struct ac_run* run, struct echo_window* window) {
    if (window->client < 0) return accept_step(run, window);

    const bool sending = window->sent < window->received;
    const char* unsent = &window->bytes[ac_index(window->sent, ECHO_BYTES)];
    const long size = sending ? ac_send(run, window->client, unsent,
                                        window->received - window->sent, MSG_NOSIGNAL)
                              : ac_recv(run, window->client, window->bytes, ECHO_BYTES, 0);
    if (size == -EINTR) return AC_AGAIN;

    if (size <= 0) {
        ac_close(run, window->client);
        window->client = -1;
        window->clients_left--;
    } else if (sending) {
        window->sent += (__u32)size;
    } else {
        window->received = (__u32)size;
        window->sent = 0;
    }
    return AC_NEXT;
}

AC_WRITES_WITH(accept4, recvfrom, sendto, close)
AC_PROGRAM(echo, struct echo_window, step)
