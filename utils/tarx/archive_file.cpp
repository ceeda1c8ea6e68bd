#include "utils/tarx/archive_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

namespace ac::tarx {
namespace {

constexpr int pipe_size = 1024 * 1024;
constexpr size_t max_head = 256 * 1024;

}  // namespace

ArchiveFile::ArchiveFile(const std::string& name, size_t record_size, const Messages& messages)
    : record_size_(record_size) {
    if (name != "-") {
        fd_ = uninterrupted([&] { return open(name.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY); });
        if (fd_ < 0) throw Error(messages.about(name, with_cause("Cannot open", errno)));
        owned_.reset(fd_);
    }
    struct stat status{};
    fstat(fd_, &status);
    if (S_ISDIR(status.st_mode))
        throw Error(messages.about(name, with_cause("Cannot read", EISDIR)));
    if (S_ISCHR(status.st_mode) && !owned_ && isatty(fd_) != 0) {
        throw Error("Refusing to read archive contents from terminal (missing -f option?)");
    }
    if (S_ISFIFO(status.st_mode)) start_peeking();
    if (!S_ISREG(status.st_mode)) return;
    const off_t start = owned_ ? 0 : lseek(fd_, 0, SEEK_CUR);
    if (start >= 0 && start < status.st_size) {
        extent_ = {fd_, static_cast<uint64_t>(start),
                   static_cast<uint64_t>(status.st_size - start)};
        is_free_ = true;
    }
}

void ArchiveFile::start_peeking() {
    int ends[2];
    sink_.reset(open("/dev/null", O_WRONLY | O_CLOEXEC));
    if (!sink_ || pipe2(ends, O_CLOEXEC) != 0) return;
    copy_[0].reset(ends[0]);
    copy_[1].reset(ends[1]);
    // So that the writer goes on while bytes that we have seen are still in the pipe.
    for (const int fd : {fd_, ends[1]}) {
        if (fcntl(fd, F_GETPIPE_SZ) < pipe_size) fcntl(fd, F_SETPIPE_SZ, pipe_size);
    }
}

void ArchiveFile::take_up_to(uint64_t position) {
    while (taken_ < position) {
        const size_t size = position - taken_;
        ssize_t got = sink_ ? splice(fd_, nullptr, sink_.get(), nullptr, size, 0) : -1;
        char bytes[16 * 1024];
        if (got < 0) got = read_some(fd_, bytes, std::min(size, sizeof bytes));
        if (got <= 0) return;
        taken_ += got;
    }
}

// Returns a negative number if the kernel will not do it.
ssize_t ArchiveFile::peek(char* into, size_t size) {
    while (true) {
        const ssize_t got = tee(fd_, copy_[1].get(), size, 0);
        if (got >= 0) return got == 0 ? 0 : read_some(copy_[0].get(), into, got);
        if (errno != EAGAIN && errno != EINTR) return got;
        is_readable(fd_, -1);
    }
}

size_t ArchiveFile::read(char* into, size_t size) {
    take_up_to(position_);
    if (on_read_) on_read_();
    if (on_stall_ && !extent_ && !is_readable(fd_, stall_milliseconds)) on_stall_();

    ssize_t got = copy_[0] ? peek(into, size) : -1;
    if (got < 0) {
        copy_[0].reset();
        if (!is_free_) size = std::min(size, record_size_ - position_ % record_size_);
        got = read_some(fd_, into, size);
        if (got < 0) throw StreamError(with_cause("Cannot read", static_cast<int>(-got)));
        taken_ += got;
    }
    position_ += got;
    return got;
}

bool ArchiveFile::poll_input() {
    take_up_to(position_);
    return extent_ || is_readable(fd_, 0);
}

std::string ArchiveFile::read_head() {
    std::string head(std::min(record_size_, max_head), '\0');
    size_t size = 0;
    while (size < block_size) {
        const size_t got = read(&head[size], head.size() - size);
        if (got == 0) break;
        size += got;
    }
    head.resize(size);
    return head;
}

void ArchiveFile::read_freely() {
    is_free_ = true;
    copy_[0].reset();
}

void ArchiveFile::leave_at(uint64_t position) {
    const uint64_t end = (position + record_size_ - 1) / record_size_ * record_size_;
    if (!extent_) return take_up_to(end);
    if (!owned_)
        lseek(fd_, static_cast<off_t>(extent_->start + std::min(end, extent_->size)), SEEK_SET);
}

}  // namespace ac::tarx
