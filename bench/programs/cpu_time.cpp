// cpu_time FILE COMMAND...: runs the command, and appends its CPU time in microseconds to FILE.
// time(1) and the shell round to milliseconds, each of which is a million instructions in the VM.
#include <err.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

int main(int argc, char** argv) {
    if (argc < 3) errx(2, "usage: cpu_time FILE COMMAND...");
    pid_t child = 0;
    errno = posix_spawnp(&child, argv[2], nullptr, nullptr, argv + 2, environ);
    if (errno != 0) err(2, "%s", argv[2]);
    int status = 0;
    rusage usage{};
    if (wait4(child, &status, 0, &usage) < 0) err(2, "wait4");

    const long microseconds = (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1'000'000 +
                              usage.ru_utime.tv_usec + usage.ru_stime.tv_usec;
    FILE* file = fopen(argv[1], "a");
    if (!file || fprintf(file, "%ld\n", microseconds) < 0 || fclose(file) != 0) {
        err(2, "%s", argv[1]);
    }
    return status == 0 ? 0 : 1;
}
