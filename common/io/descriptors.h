// Small things to do with file descriptors.
#pragma once

#include <sys/types.h>

#include <cerrno>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace ac {

class UniqueFd {
  public:
    UniqueFd() = default;
    explicit UniqueFd(int fd) : fd_(fd) {}
    UniqueFd(UniqueFd&& other) noexcept : fd_(other.release()) {}
    UniqueFd& operator=(UniqueFd&& other) noexcept {
        reset(other.release());
        return *this;
    }
    ~UniqueFd() { reset(); }

    int get() const { return fd_; }
    explicit operator bool() const { return fd_ >= 0; }
    int release() { return std::exchange(fd_, -1); }
    void reset(int fd = -1);

  private:
    int fd_ = -1;
};

// Repeats a system call for as long as a signal interrupts it.
auto uninterrupted(const auto& call) {
    while (true) {
        const auto result = call();
        if (result >= 0 || errno != EINTR) return result;
    }
}

// Waits that long at most, or for ever if it is negative. A signal ends the wait too.
bool is_readable(int fd, int milliseconds);

// These go on after a signal, and wait if someone has made the descriptor non-blocking.
// Returns 0 or an errno.
int write_all(int fd, std::string_view bytes);
// Returns a count, 0 at the end, or a negative errno.
ssize_t read_some(int fd, char* into, size_t size);
// Appends the rest of the file. Returns 0 or an errno.
int read_all(int fd, std::string& into);
// The same for a file that an option names, where "-" is stdin.
int read_named(const std::string& name, std::string& into);

// Whether the user may write a file: 0, or the errno that says why not.
int check_write_access(int directory, const char* name);

// Fills a closed stdin, stdout or stderr with a descriptor that fails as a closed one does, so
// that nothing we open takes its number.
void reserve_standard_descriptors();

// The soft RLIMIT_NOFILE.
uint64_t descriptor_limit();

// How many more descriptors can be opened, counting no further than MAX.
unsigned spare_descriptors(unsigned max);

}  // namespace ac
