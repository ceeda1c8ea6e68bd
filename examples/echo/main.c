// echo_server PATH CLIENTS: listens on a Unix socket, and gives that many clients, one after
// another, their own bytes back.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "echo.h"
#include "libanycall/job.h"

static _Noreturn void fail(const char* what, const char* why) {
    fprintf(stderr, "%s: %s\n", what, why);
    exit(1);
}

static int listen_at(const char* path) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (strlen(path) >= sizeof address.sun_path) fail(path, "too long for a socket");
    memcpy(address.sun_path, path, strlen(path) + 1);
    const int listener = socket(AF_UNIX, SOCK_STREAM, 0);
    if (listener < 0 || bind(listener, (struct sockaddr*)&address, sizeof address) != 0 ||
        listen(listener, SOMAXCONN) != 0) {
        perror(path);
        exit(1);
    }
    return listener;
}

int main(int argc, char** argv) {
    if (argc != 3) fail("usage", "echo_server PATH CLIENTS");
    struct ac_obstacle obstacle;
    struct ac_job* job = ac_job_open(&echo_program, AC_AUTO, &obstacle);
    if (!job) fail(obstacle.cause, obstacle.remedy);

    struct echo_window* window = ac_job_window(job);
    window->listener = listen_at(argv[1]);
    window->clients_left = (__u32)strtoul(argv[2], NULL, 10);
    window->client = -1;
    const bool ran = ac_job_run(job);
    unlink(argv[1]);
    if (!ran) fail(ac_job_obstacle(job)->cause, ac_job_obstacle(job)->remedy);
    if (window->error != 0) fail("cannot accept", strerror(window->error));

    const struct ac_counts counts = ac_job_counts(job);
    fprintf(stderr, "echo: %llu calls in %llu transitions\n", counts.kernel_calls,
            counts.transitions);
    ac_job_close(job);
    return 0;
}
