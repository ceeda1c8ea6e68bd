// backup_scan DIRECTORY: the size and the FNV-1a checksum of each regular file in a directory.
#include <anycall/region.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_FILES = 100000 };

struct record {
    char name[256];
    long long size;
    uint64_t checksum;
    int error;
};

static int checksum_file(const char* path, uint64_t* checksum) {
    const int fd = open(path, O_RDONLY);
    if (fd < 0) return errno;
    unsigned char buffer[16384];
    uint64_t hash = 0xcbf29ce484222325;
    ssize_t size = 0;
    while ((size = read(fd, buffer, sizeof buffer)) > 0) {
        for (ssize_t at = 0; at < size; at++) hash = (hash ^ buffer[at]) * 0x100000001b3;
    }
    const int error = size < 0 ? errno : 0;
    close(fd);
    *checksum = hash;
    return error;
}

// Returns the number of records, or -1 with errno.
ANYCALL_REGION
static int scan(struct record* records) {
    DIR* directory = opendir(".");
    if (!directory) return -1;
    int count = 0;
    const struct dirent* entry = NULL;
    while (count < MAX_FILES && (entry = readdir(directory)) != NULL) {
        struct stat status;
        if (lstat(entry->d_name, &status) != 0 || !S_ISREG(status.st_mode)) continue;
        struct record* record = &records[count++];
        memcpy(record->name, entry->d_name, strnlen(entry->d_name, sizeof record->name - 1));
        record->size = status.st_size;
        record->error = checksum_file(entry->d_name, &record->checksum);
    }
    closedir(directory);
    if (count == MAX_FILES) errno = E2BIG;
    return count == MAX_FILES ? -1 : count;
}

int main(int argc, char** argv) {
    static struct record records[MAX_FILES];
    const char* path = argc > 1 ? argv[1] : ".";
    const int count = chdir(path) == 0 ? scan(records) : -1;
    if (count < 0) perror(path);
    for (int index = 0; index < count; index++) {
        const struct record* record = &records[index];
        if (record->error != 0) {
            printf("%s: %s\n", record->name, strerror(record->error));
        } else {
            printf("%016llx %lld %s\n", (unsigned long long)record->checksum, record->size,
                   record->name);
        }
    }
    return count < 0;
}
