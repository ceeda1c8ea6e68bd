// shebang FILE...: prints the names of the files that start with #!/bin/sh.
#include <anycall/region.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int starts_with(const char* path, const char* magic) {
    char start[64];
    const int fd = open(path, O_RDONLY | O_NONBLOCK);
    if (fd < 0) return 0;
    const ssize_t size = read(fd, start, strlen(magic));
    close(fd);
    return size == (ssize_t)strlen(magic) && memcmp(start, magic, (size_t)size) == 0;
}

ANYCALL_REGION
static int search(char** paths, int count, char** found) {
    int matches = 0;
    for (int index = 0; index < count; index++) {
        if (starts_with(paths[index], "#!/bin/sh")) found[matches++] = paths[index];
    }
    return matches;
}

int main(int argc, char** argv) {
    char** found = (char**)calloc((size_t)argc, sizeof *found);
    if (!found) return 1;
    const int matches = search(argv + 1, argc - 1, found);
    for (int index = 0; index < matches; index++) puts(found[index]);
    free((void*)found);
    return 0;
}
