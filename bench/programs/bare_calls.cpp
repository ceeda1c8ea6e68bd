// The system calls that a job needs, on one thread and with nothing else. Prints the items' count.
//
//     bare_calls scan <LIST     open, pread and close for each path
//     bare_calls du             getdents and fstatat, from the current directory down
//     bare_calls ls             the same, with the attributes and link targets of `ls -l`
#include <dirent.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <memory>

#include "common/cli/main.h"
#include "common/io/descriptors.h"
#include "common/io/diagnostics.h"
#include "libanycall/host.h"

namespace ac::bench {
namespace {

uint64_t scan() {
    std::string list;
    if (const int error = read_all(STDIN_FILENO, list)) throw Error(with_cause("stdin", error));
    std::ranges::replace(list, '\n', '\0');
    uint64_t count = 0;
    for (size_t at = 0; at < list.size(); at += strlen(&list[at]) + 1) {
        const UniqueFd file(open(&list[at], O_RDONLY));
        char start[9];
        if (pread(file.get(), start, sizeof start, 0) >= 0) count++;
    }
    return count;
}

// NOLINTNEXTLINE(misc-no-recursion): each level holds a descriptor, which bounds the depth
uint64_t walk(int parent, const char* name, bool as_ls) {
    constexpr size_t buffer_size = 32 * 1024;
    const UniqueFd directory(openat(parent, name, O_RDONLY | O_DIRECTORY));
    const int fd = directory.get();
    const auto records = std::make_unique_for_overwrite<char[]>(buffer_size);
    uint64_t count = 0;
    for (ssize_t size; (size = syscall(SYS_getdents64, fd, records.get(), buffer_size)) > 0;) {
        for (ssize_t at = 0; at < size;) {
            const auto* entry = reinterpret_cast<const dirent64*>(&records[at]);
            at += entry->d_reclen;
            const std::string_view leaf = entry->d_name;
            if (leaf == "." || leaf == ".." || (as_ls && leaf[0] == '.')) continue;
            struct stat status{};
            if (fstatat(fd, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0) continue;
            static char text[PATH_MAX];
            if (as_ls) {
                ac_native_xattr(fd, entry->d_name, AT_SYMLINK_NOFOLLOW, nullptr, text, 0);
                if (S_ISLNK(status.st_mode) && readlinkat(fd, entry->d_name, text, PATH_MAX) < 0) {
                    continue;
                }
            }
            count += 1 + (S_ISDIR(status.st_mode) ? walk(fd, entry->d_name, as_ls) : 0);
        }
    }
    return count;
}

int run(std::span<char*> arguments) {
    const std::string_view job = arguments.back();
    if (job != "scan" && job != "du" && job != "ls") throw Error("say scan, du or ls");
    fmt::print("{}\n", job == "scan" ? scan() : walk(AT_FDCWD, ".", job == "ls"));
    return 0;
}

}  // namespace
}  // namespace ac::bench

int main(int argc, char** argv) { return ac::run_main(argc, argv, 2, ac::bench::run); }
