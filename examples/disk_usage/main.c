// disk_usage FILE...: as plain.c, but with three transitions for 512 files.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "disk_usage.h"
#include "libanycall/files.h"

static _Noreturn void fail(const char* what, const char* why) {
    fprintf(stderr, "%s: %s\n", what, why);
    exit(1);
}

static struct ac_job* start(const struct ac_program* program) {
    struct ac_obstacle obstacle;
    struct ac_job* job = ac_job_open(program, AC_AUTO, &obstacle);
    if (!job) fail(obstacle.cause, obstacle.remedy);
    return job;
}

static void check(bool ran, const struct ac_job* job) {
    if (!ran) fail(ac_job_obstacle(job)->cause, ac_job_obstacle(job)->remedy);
}

static void finish(struct ac_job* job) {
    const struct ac_counts counts = ac_job_counts(job);
    const enum ac_mode mode = ac_job_mode(job);
    fprintf(stderr, "%s: %llu calls in %llu transitions, %s%s\n", ac_job_program(job)->name,
            counts.kernel_calls, counts.transitions,
            mode == AC_KERNEL     ? "in the kernel"
            : mode == AC_BYTECODE ? "as bytecode"
                                  : "natively, because ",
            ac_job_obstacle(job)->cause);
    ac_job_close(job);
}

int main(int argc, char** argv) {
    struct ac_job* opener = start(&vector_open_program);
    struct ac_job* adder = start(&disk_usage_program);
    struct ac_job* closer = start(&vector_close_program);
    struct disk_usage_window* window = ac_job_window(adder);

    for (int first = 1; first < argc; first += MAX_FILES) {
        const char* const* paths = (const char* const*)&argv[first];
        const size_t count = MIN(argc - first, MAX_FILES);
        const int flags = O_RDONLY | O_NONBLOCK;
        check(ac_vector_open(opener, AT_FDCWD, paths, count, flags, 0, window->fds) == 0, opener);

        window->count = (__u32)count;
        window->next = 0;
        check(ac_job_run(adder), adder);
        if (window->error != 0) fail(paths[window->next], strerror(window->error));

        int results[MAX_FILES];
        check(ac_vector_close(closer, window->fds, count, results) == 0, closer);
    }
    printf("%llu\n", window->bytes);

    finish(opener);
    finish(adder);
    finish(closer);
    return 0;
}
