// run_extension OBJECT FILE [remove]: has an extension that it does not trust measure a file.
#include <fcntl.h>
#include <stdio.h>

#include "extension.h"
#include "libanycall/job.h"

static int complain(const struct ac_obstacle* obstacle) {
    fprintf(stderr, "run_extension: %s\n", obstacle->cause);
    return 1;
}

int main(int argc, char** argv) {
    if (argc < 3) {
        fputs("usage: run_extension OBJECT FILE [remove]\n", stderr);
        return 2;
    }
    const int fd = open(argv[2], O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        perror(argv[2]);
        return 1;
    }

    // Whatever the extension declares, it may only read what is already open, for one second.
    const struct ac_grant grant = {.calls = "read", .max_time_ms = 1000};
    struct ac_obstacle obstacle;
    struct ac_job* job =
        ac_job_load_file(argv[1], sizeof(struct extension_window), &grant, &obstacle);
    if (!job) return complain(&obstacle);

    struct extension_window* window = ac_job_window(job);
    window->fd = fd;
    window->remove = argc > 3;
    snprintf(window->path, sizeof window->path, "%s", argv[2]);
    const int status = ac_job_run(job) ? 0 : complain(ac_job_obstacle(job));
    if (status == 0) printf("%lld\n", window->result);
    ac_job_close(job);
    return status;
}
