// disk_usage FILE...: the bytes that the files take on disk, with three system calls for each.
#include <anycall/region.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

ANYCALL_REGION
static long long disk_usage(char** paths, int count) {
    long long bytes = 0;
    for (int index = 0; index < count; index++) {
        const int fd = open(paths[index], O_RDONLY | O_NONBLOCK);
        struct stat status;
        if (fd < 0 || fstat(fd, &status) != 0) {
            perror(paths[index]);
            return -1;
        }
        bytes += status.st_blocks * 512;
        close(fd);
    }
    return bytes;
}

int main(int argc, char** argv) {
    const long long bytes = disk_usage(argv + 1, argc - 1);
    if (bytes < 0) return 1;
    printf("%lld\n", bytes);
    return 0;
}
