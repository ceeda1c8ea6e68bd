// The two baselines: one file at a time, by plain system calls or through stdio.
#include "common/magic/backends.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

#include "bpf/magic_match.h"
#include "bpf/magic_open.h"
#include "common/run/host_run.h"

namespace ac::magic {
namespace {

// Seeking past the largest file that the file system could hold finds nothing, as pread would.
long failed_seek() { return errno == EINVAL ? 0 : -errno; }

template <typename ReadAt>
int match(magic_window& window, const ReadAt& read_at) {
    int result = MAGIC_MORE;
    magic_start(&window.file);
    while (result == MAGIC_MORE) {
        const long count = read_at(magic_next_read(&window.rules, &window.file));
        if (count != -EINTR) result = magic_take(&window.rules, &window.file, count);
    }
    return result;
}

// Counts the library's calls, each of which makes at least one system call.
int scan_stream(magic_window& window, const char* path, Counts& counts) {
    // fopen would open any file.
    const int fd = open_file(window, window.directory, path, counts);
    if (fd < 0) return magic_unopened(fd);
    FILE* stream = counts.plain(fdopen(fd, "r"));
    if (stream == nullptr) throw std::bad_alloc();
    const int result = match(window, [&](const magic_read& wanted) -> long {
        clearerr(stream);
        if (counts.plain(fseeko(stream, wanted.offset, SEEK_SET)) != 0) return failed_seek();
        const size_t got = counts.plain(fread(wanted.into, 1, wanted.count, stream));
        return got == 0 && ferror(stream) != 0 ? -errno : static_cast<long>(got);
    });
    counts.plain(fclose(stream));
    return result;
}

template <auto scan_one>
void scan_each(void* memory, Counts& counts) {
    auto& window = *static_cast<magic_window*>(memory);
    for (; window.next < window.count; window.next++) {
        magic_item& item = window.items[window.next];
        item.result = scan_one(window, &window.names[item.name], counts);
        item.word = window.file.word;
    }
}

}  // namespace

int open_file(magic_window& window, int directory, const char* path, Counts& counts) {
    HostRun run(&window, counts);
    long fd = -EINTR;
    while (fd == -EINTR) fd = magic_open(&run, directory, path, window.opens);
    return static_cast<int>(fd);
}

int scan_file(magic_window& window, const char* path, Counts& counts) {
    const int fd = open_file(window, window.directory, path, counts);
    if (fd < 0) return magic_unopened(fd);
    const int result = match(window, [&](const magic_read& wanted) -> long {
        if (counts.plain(lseek(fd, wanted.offset, SEEK_SET)) < 0) return failed_seek();
        const ssize_t got = counts.plain(read(fd, wanted.into, wanted.count));
        return got < 0 ? -errno : got;
    });
    counts.plain(close(fd));
    return result;
}

const Backends magic_backends = {&magic_program, scan_each<scan_file>, scan_each<scan_stream>,
                                 make_uring_scanner};

}  // namespace ac::magic
