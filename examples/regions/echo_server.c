// echo_server SOCKET: sends each client its own bytes back, until SIGTERM.
#include <anycall/region.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static volatile sig_atomic_t is_stopping;

static void stop(int number) { is_stopping = number; }

static int watch(int epoll, int fd) {
    struct epoll_event event = {.events = EPOLLIN, .data.fd = fd};
    return epoll_ctl(epoll, EPOLL_CTL_ADD, fd, &event);
}

// Returns the bytes that it echoed, or -1 if the client has gone.
static ssize_t echo(int client) {
    char buffer[4096];
    const ssize_t size = recv(client, buffer, sizeof buffer, 0);
    for (ssize_t done = 0, sent = 0; done < size; done += sent) {
        sent = send(client, buffer + done, (size_t)(size - done), MSG_NOSIGNAL);
        if (sent < 0) return -1;
    }
    return size > 0 ? size : -1;
}

ANYCALL_REGION
static long long serve(int listener) {
    const int epoll = epoll_create1(EPOLL_CLOEXEC);
    if (epoll < 0 || watch(epoll, listener) != 0) return -1;
    long long bytes = 0;
    while (!is_stopping) {
        struct epoll_event events[16];
        const int count = epoll_wait(epoll, events, 16, 1000);
        if (count < 0 && errno != EINTR) return -1;
        for (int index = 0; index < count; index++) {
            const int fd = events[index].data.fd;
            if (fd == listener) {
                const int client = accept(listener, NULL, NULL);
                if (client >= 0 && watch(epoll, client) != 0) close(client);
                continue;
            }
            const ssize_t size = echo(fd);
            if (size < 0) close(fd);
            if (size > 0) bytes += size;
        }
    }
    return bytes;
}

int main(int argc, char** argv) {
    struct sockaddr_un address = {AF_UNIX};
    if (argc != 2 || snprintf(address.sun_path, sizeof address.sun_path, "%s", argv[1]) >=
                         (int)sizeof address.sun_path) {
        fputs("usage: echo_server SOCKET, with a short path\n", stderr);
        return 2;
    }
    signal(SIGTERM, stop);
    const int listener = socket(AF_UNIX, SOCK_STREAM, 0);
    const long long bytes =
        listener >= 0 && bind(listener, (struct sockaddr*)&address, sizeof address) == 0 &&
                listen(listener, 64) == 0
            ? serve(listener)
            : -1;
    if (bytes < 0) {
        perror(argv[1]);
        return 1;
    }
    printf("%lld bytes\n", bytes);
    return unlink(argv[1]) != 0;
}
