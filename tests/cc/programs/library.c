// Calls each function of the regions' libc, and prints every result and errno.
#include <anycall/region.h>
#include <arpa/inet.h>
#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <sys/xattr.h>
#include <unistd.h>

// NOLINTBEGIN(bugprone-*,clang-analyzer-*): wrong and unsafe calls are the point

static struct {
    int line, error;
    long value;
} notes[2000];
static int note_count;

static long note(int line, long value) {
    notes[note_count].line = line;
    notes[note_count].error = errno;
    notes[note_count++].value = value;
    errno = 0;
    return value;
}

#define NOTE(value) note(__LINE__, (long)(value))
#define NOTE_SIGN(value) note(__LINE__, ((value) > 0) - ((value) < 0))
#define NOTE_PLACE(place, start) note(__LINE__, (place) ? (const char*)(place) - (start) : -1)

static long hash(const void* bytes, size_t size) {
    unsigned value = 0;
    while (size-- > 0) value = value * 31 + ((const unsigned char*)bytes)[size];
    return value;
}

ANYCALL_REGION
static void text(const char* one, const char* other, size_t size) {
    char to[64];
    NOTE(strlen(one) * 100 + strnlen(one, size));
    NOTE_SIGN(strcmp(one, other));
    NOTE_SIGN(strncmp(one, other, size));
    NOTE_SIGN(strcasecmp(one, other));
    NOTE_SIGN(strncasecmp(one, other, size));
    NOTE_SIGN(memcmp(one, other, strnlen(one, strlen(other))));
    NOTE_PLACE(strchr(one, other[0]), one);
    NOTE_PLACE(strrchr(one, other[0]), one);
    NOTE_PLACE(strchrnul(one, other[0]), one);
    NOTE_PLACE(memchr(one, other[0], strlen(one)), one);
    NOTE_PLACE(memrchr(one, other[0], strlen(one)), one);
    NOTE_PLACE(strstr(one, other), one);
    NOTE_PLACE(memmem(one, strlen(one), other, strlen(other)), one);
    NOTE_PLACE(strpbrk(one, other), one);
    NOTE(strspn(one, other) * 100 + strcspn(one, other));
    NOTE(!isalpha((unsigned char)one[0]) + toupper((unsigned char)one[0]));
    NOTE((tolower)(other[0] & 127));
    memset(to, 'x', sizeof to);
    strncpy(to, one, size);
    NOTE(hash(to, sizeof to));
    strncat(strcat(strcpy(to, one), other), one, size);
    NOTE(hash(to, sizeof to));
    NOTE(stpcpy(mempcpy(to, one, strlen(one)), other) - to);
    memmove(to + 1, to, size);
    bzero(to + 20, size);
    NOTE(hash(to, sizeof to));
}

ANYCALL_REGION
static void contents(size_t size) {
    char buffer[32] = "";
    const int fd = open("file", O_RDWR | O_CREAT | O_EXCL, 0640);
    NOTE(fd);
    NOTE(open("absent", O_RDONLY));
    NOTE(write(fd, "some bytes", 10));
    NOTE(pwrite(fd, "more", 4, 20));
    NOTE(lseek(fd, 2, SEEK_SET));
    NOTE(read(fd, buffer, size));
    NOTE(pread(fd, buffer + 8, size, 18));
    const struct iovec parts[] = {{buffer, 3}, {buffer + 16, 4}};
    NOTE(writev(fd, parts, 2));
    NOTE(readv(fd, parts, 2));
    NOTE(hash(buffer, sizeof buffer));
    NOTE(fsync(fd) + fdatasync(fd));
    NOTE(fcntl(fd, F_SETFL, O_APPEND));
    NOTE(fcntl(fd, F_GETFL));
    NOTE(fcntl(fd, F_GETOWN));
    const int copy = creat("copy", 0600);
    off_t offset = 1;
    NOTE(sendfile(copy, fd, &offset, 5));
    NOTE(copy_file_range(fd, &offset, copy, NULL, 5, 0));
    NOTE(ftruncate(fd, offset));
    NOTE(fsetxattr(fd, "no.such.space", "", 0, 0));
    NOTE(close(copy) + close(fd));
    NOTE(close(fd));
    NOTE(getpid() > 0);
}

static void note_status(int result, const struct stat* status) {
    if (NOTE(result) == 0) NOTE(status->st_size * 1000000 + status->st_mode);
}

ANYCALL_REGION
static void names(size_t size) {
    struct stat status;
    char target[16] = "";
    NOTE(mkdir("directory", 0750));
    NOTE(mkfifo("directory/fifo", 0600));
    NOTE(symlink("file", "symlink"));
    NOTE(link("file", "directory/link"));
    NOTE(rename("copy", "directory/moved"));
    NOTE(readlink("symlink", target, size));
    NOTE(hash(target, sizeof target));
    NOTE(chmod("symlink", 0604));
    NOTE(fchmodat(AT_FDCWD, "symlink", 0600, AT_SYMLINK_NOFOLLOW));
    NOTE(chown("file", (uid_t)-1, (gid_t)-1) + lchown("symlink", (uid_t)-1, (gid_t)-1));
    const struct timespec times[] = {{1, 2}, {3, 4}};
    NOTE(utimensat(AT_FDCWD, "file", times, 0));
    note_status(stat("symlink", &status), &status);
    NOTE(status.st_mtim.tv_sec * 10 + status.st_mtim.tv_nsec);
    note_status(lstat("symlink", &status), &status);
    note_status(fstat(AT_FDCWD, &status), &status);
    NOTE(access("file", X_OK));

    const int fd = openat(AT_FDCWD, "file", O_RDONLY);
    NOTE(fchmod(fd, 0400) + fchown(fd, (uid_t)-1, (gid_t)-1) + futimens(fd, NULL));
    note_status(fstat(fd, &status), &status);
    struct statx more;
    NOTE(statx(fd, "", AT_EMPTY_PATH, STATX_NLINK, &more) == 0 ? more.stx_nlink : 0);
    NOTE(fdopendir(fd) == NULL);
    NOTE(close(fd));

    NOTE(opendir("file") == NULL);
    DIR* directory = opendir("directory");
    long sum = 0;
    for (int round = 0; round < 2; round++) {
        for (const struct dirent* entry; (entry = readdir(directory));) {
            sum += hash(entry->d_name, strlen(entry->d_name)) + entry->d_type;
        }
        rewinddir(directory);
    }
    NOTE(sum);
    NOTE(unlinkat(dirfd(directory), "fifo", 0));
    NOTE(closedir(directory));
    NOTE(rmdir("directory"));
    NOTE(unlink("directory/link") + remove("directory/moved"));
    NOTE(remove("directory"));
}

ANYCALL_REGION
static void sockets(size_t size) {
    const struct sockaddr_un name = {AF_UNIX, "stream"};
    struct sockaddr_un peer = {0};
    socklen_t peer_size = sizeof peer;
    char buffer[16] = "";
    const int listener = socket(AF_UNIX, SOCK_STREAM, 0);
    const int client = socket(AF_UNIX, SOCK_STREAM, 0);
    NOTE(connect(client, (const struct sockaddr*)&name, sizeof name));
    NOTE(bind(listener, (const struct sockaddr*)&name, sizeof name));
    NOTE(listen(listener, 1));
    NOTE(connect(client, (const struct sockaddr*)&name, sizeof name));
    const int server = (int)NOTE(accept(listener, NULL, NULL));
    NOTE(getpeername(client, (struct sockaddr*)&peer, &peer_size) == 0 ? peer_size : 0);
    NOTE(getsockname(client, (struct sockaddr*)&peer, &peer_size) == 0 ? peer_size : 0);
    int option = 1;
    socklen_t option_size = sizeof option;
    NOTE(setsockopt(client, SOL_SOCKET, SO_KEEPALIVE, &option, option_size));
    NOTE(getsockopt(client, SOL_SOCKET, SO_TYPE, &option, &option_size) == 0 ? option : -1);

    struct pollfd polled[] = {{server, POLLIN, 0}};
    NOTE(poll(polled, size / 8, 1));
    NOTE(send(client, "hello", 5, 0));
    NOTE(poll(polled, 1, -1) > 0 ? polled[0].revents : 0);
    NOTE(epoll_create(0));
    const int epoll = epoll_create(1);
    struct epoll_event event = {EPOLLIN, {.u64 = 0x123456789}};
    NOTE(epoll_ctl(epoll, EPOLL_CTL_ADD, server, &event));
    event.data.u64 = 0;
    NOTE(epoll_wait(epoll, &event, 1, -1) > 0 ? event.data.u64 : 0);
    NOTE(shutdown(client, SHUT_WR));
    NOTE(recv(server, buffer, size, MSG_WAITALL));

    const struct sockaddr_un box_name = {AF_UNIX, "box"};
    const int box = socket(AF_UNIX, SOCK_DGRAM, 0);
    NOTE(bind(box, (const struct sockaddr*)&box_name, sizeof box_name));
    NOTE(sendto(box, "letter", 6, 0, (const struct sockaddr*)&box_name, sizeof box_name));
    peer_size = sizeof peer;
    NOTE(recvfrom(box, buffer + 5, size, 0, (struct sockaddr*)&peer, &peer_size));
    NOTE(hash(buffer, sizeof buffer) + hash(&peer, peer_size));
    NOTE(htons((uint16_t)size) + ntohl((uint32_t)size));
}

// NOLINTEND(bugprone-*,clang-analyzer-*)

int main(int argc, char** argv) {
    (void)argv;
    const char* const texts[] = {"", "an", "banana", "BanaNa", "\xff\x01", "banana split, twice"};
    for (int one = 0; one < 6; one++) {
        for (int other = 0; other < 6; other++)
            text(texts[one], texts[other], (size_t)(one + 2) * 2);
    }
    // A size that the compiler does not know brings in the checks of _FORTIFY_SOURCE.
    const size_t size = 7 + (size_t)argc;
    contents(size);
    names(size);
    sockets(size);
    for (int index = 0; index < note_count; index++) {
        printf("line %d: %ld, errno %d\n", notes[index].line, notes[index].value,
               notes[index].error);
    }
}
