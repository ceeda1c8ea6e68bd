#include "utils/findx/sinks.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/format/quote.h"
#include "common/io/descriptors.h"
#include "common/io/diagnostics.h"

namespace ac::findx {

Sink::Sink(int fd, std::string name, fs::FileId id)
    : fd_(fd),
      name_(std::move(name)),
      id_(id),
      is_terminal_(isatty(fd) != 0),
      flush_size_(is_terminal_ || fd == STDERR_FILENO ? 1 : 60 * 1024) {}

bool Sink::is_standard_output() const { return fd_ == STDOUT_FILENO; }

void Sink::flush() {
    const int error = write_all(fd_, text_);
    text_.clear();
    if (error != 0) throw Error(with_cause(quote_value(name_), error));
}

Sinks::Sinks() : standard_output_(&all_.emplace_front(STDOUT_FILENO, "standard output")) {}

Sink& Sinks::open(const std::string& path) {
    if (path == "/dev/stdout") return *standard_output_;
    if (path == "/dev/stderr") return all_.emplace_front(STDERR_FILENO, "standard error");
    UniqueFd fd(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOCTTY, 0666));
    struct stat status{};
    if (!fd || fstat(fd.get(), &status) != 0) {
        const int error = errno;
        throw Error(with_cause(quote_value(path), error));
    }
    const fs::FileId id = {status.st_dev, status.st_ino};
    for (Sink& sink : all_) {
        if (sink.id_ == id) return sink;
    }
    return all_.emplace_front(fd.release(), path, id);
}

void Sinks::warn(std::string_view message) {
    standard_output_->flush();
    ac::warn(message);
}

void Sinks::fail(std::string_view message) {
    warn(message);
    failed_ = true;
}

void Sinks::flush() {
    for (Sink& sink : all_) sink.flush();
}

void Sinks::finish() {
    flush();
    for (const Sink& sink : all_) {
        if (sink.fd_ == STDERR_FILENO || close(sink.fd_) == 0 || errno == EINTR) continue;
        const int error = errno;
        throw Error(with_cause(quote_value(sink.name_), error));
    }
}

}  // namespace ac::findx
