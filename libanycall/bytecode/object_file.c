#include "libanycall/bytecode/object_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "libanycall/obstacle.h"

enum { MAX_OBJECT_MIB = 64 };

static char* allocate(size_t size, struct ac_obstacle* obstacle) {
    if (size > (size_t)MAX_OBJECT_MIB << 20) {
        ac_refuse(obstacle, "make it smaller", "the object is larger than %d MiB", MAX_OBJECT_MIB);
        return NULL;
    }
    char* room = malloc(size ? size : 1);
    if (!room) ac_refuse_for_memory(obstacle);
    return room;
}

char* ac_copy_object(const void* bytes, size_t size, struct ac_obstacle* obstacle) {
    char* copy = allocate(size, obstacle);
    if (copy && size > 0) memcpy(copy, bytes, size);
    return copy;
}

static char* refuse_file(const char* path, const char* reason, struct ac_obstacle* obstacle) {
    ac_refuse(obstacle, "give it a NAME.bpf.o", "cannot read '%s': %s",
              ac_printable(path, strlen(path)).text, reason);
    return NULL;
}

static char* read_whole(int fd, const char* path, size_t* size, struct ac_obstacle* obstacle) {
    struct stat status;
    if (fstat(fd, &status) != 0) return refuse_file(path, strerror(errno), obstacle);
    if (!S_ISREG(status.st_mode)) return refuse_file(path, "not a regular file", obstacle);
    char* bytes = allocate(status.st_size, obstacle);
    for (*size = 0; bytes && *size < (size_t)status.st_size;) {
        const ssize_t count = read(fd, bytes + *size, status.st_size - *size);
        if (count == 0) break;
        if (count > 0) {
            *size += count;
        } else if (errno != EINTR) {
            refuse_file(path, strerror(errno), obstacle);
            free(bytes);
            return NULL;
        }
    }
    return bytes;
}

char* ac_read_object(const char* path, size_t* size, struct ac_obstacle* obstacle) {
    // Opening a FIFO would wait for a writer.
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    if (fd < 0) return refuse_file(path, strerror(errno), obstacle);
    char* bytes = read_whole(fd, path, size, obstacle);
    close(fd);
    return bytes;
}
