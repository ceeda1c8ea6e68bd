// disk_usage_plain FILE...: the bytes that the files take on disk, with three system calls for
// each.
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

int main(int argc, char** argv) {
    unsigned long long bytes = 0;
    for (int index = 1; index < argc; index++) {
        const int fd = open(argv[index], O_RDONLY | O_NONBLOCK);
        struct stat status;
        if (fd < 0 || fstat(fd, &status) != 0) {
            perror(argv[index]);
            return 1;
        }
        bytes += status.st_blocks * 512;
        close(fd);
    }
    printf("%llu\n", bytes);
    return 0;
}
