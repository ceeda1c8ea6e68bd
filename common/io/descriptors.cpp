#include "common/io/descriptors.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <vector>

namespace ac {
namespace {

// Whether the call that just failed is worth making again.
bool can_retry(int fd, short event) {
    if (errno != EAGAIN) return errno == EINTR;
    pollfd wanted = {fd, event, 0};
    poll(&wanted, 1, -1);
    return true;
}

// The numbers from FIRST up to END, for is_closed(). One poll tells, for any count.
std::vector<pollfd> poll_descriptors(rlim_t first, rlim_t end) {
    std::vector<pollfd> all(end - first);
    for (pollfd& one : all) one.fd = static_cast<int>(first++);
    uninterrupted([&] { return poll(all.data(), all.size(), 0); });
    return all;
}

bool is_closed(const pollfd& polled) { return (polled.revents & POLLNVAL) != 0; }

}  // namespace

void UniqueFd::reset(int fd) {
    if (fd_ >= 0) close(fd_);
    fd_ = fd;
}

bool is_readable(int fd, int milliseconds) {
    pollfd wanted = {fd, POLLIN, 0};
    return poll(&wanted, 1, milliseconds) > 0;
}

int write_all(int fd, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = write(fd, bytes.data(), bytes.size());
        if (written >= 0) {
            bytes.remove_prefix(written);
        } else if (!can_retry(fd, POLLOUT)) {
            return errno;
        }
    }
    return 0;
}

ssize_t read_some(int fd, char* into, size_t size) {
    while (true) {
        const ssize_t got = read(fd, into, size);
        if (got >= 0) return got;
        if (!can_retry(fd, POLLIN)) return -errno;
    }
}

int read_all(int fd, std::string& into) {
    constexpr size_t step = 64 * 1024;
    while (true) {
        const size_t size = into.size();
        into.resize(size + step);
        const ssize_t got = read_some(fd, &into[size], step);
        into.resize(size + std::max<ssize_t>(got, 0));
        if (got <= 0) return static_cast<int>(-got);
    }
}

int read_named(const std::string& name, std::string& into) {
    if (name == "-") return read_all(STDIN_FILENO, into);
    const UniqueFd file(open(name.c_str(), O_RDONLY | O_CLOEXEC));
    return file ? read_all(file.get(), into) : errno;
}

int check_write_access(int directory, const char* name) {
    // glibc's tries faccessat2, which old containers refuse. Only a set-ID program needs that.
    const long result = getuid() == geteuid() && getgid() == getegid()
                            ? syscall(SYS_faccessat, directory, name, W_OK)
                            : faccessat(directory, name, W_OK, AT_EACCESS);
    return result == 0 ? 0 : errno;
}

void reserve_standard_descriptors() {
    for (const pollfd& one : poll_descriptors(0, STDERR_FILENO + 1)) {
        if (is_closed(one)) open("/dev/null", one.fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    }
}

uint64_t descriptor_limit() {
    rlimit limit{};
    getrlimit(RLIMIT_NOFILE, &limit);
    return limit.rlim_cur;
}

unsigned spare_descriptors(unsigned max) {
    const rlim_t limit = descriptor_limit();
    size_t spare = 0;
    const rlim_t step = max + 16;
    for (rlim_t first = 0; first < limit && spare < max; first += step) {
        spare += std::ranges::count_if(poll_descriptors(first, std::min(first + step, limit)),
                                       is_closed);
    }
    return static_cast<unsigned>(std::min<size_t>(spare, max));
}

}  // namespace ac
