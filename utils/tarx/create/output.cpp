#include "utils/tarx/create/output.h"

#include <fcntl.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include <algorithm>

#include "utils/tarx/archive/header.h"

namespace ac::tarx {
namespace {

constexpr size_t output_buffer_size = 256 << 10;
// Between two looks at the progress.
constexpr uint64_t max_sent_at_once = 8 << 20;

}  // namespace

OutputFile::OutputFile(const Settings& settings, const Messages& messages)
    : settings_(settings), messages_(messages) {
    const std::string& name = settings.archive;
    if (name == "-" && isatty(STDOUT_FILENO) != 0) {
        throw Error("Refusing to write archive contents to terminal (missing -f option?)");
    }
    fd_.reset(uninterrupted([&] {
        if (name == "-") return fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
        return open(name.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOCTTY, 0666);
    }));
    if (!fd_ || fstat(fd(), &status_) != 0) fail("Cannot open", errno);
    if (settings.create.verify && lseek(fd(), 0, SEEK_CUR) < 0) fail("Cannot verify", errno);
    if (settings.create.remove_files && name != "-" && S_ISREG(status_.st_mode)) {
        const std::string directory = name.substr(0, name.rfind('/') + 1) + ".";
        directory_.reset(open(directory.c_str(), O_RDONLY | O_CLOEXEC));
    }
}

void OutputFile::fail(std::string_view what, int error) const {
    throw Error(messages_.about(settings_.archive, with_cause(what, error)));
}

void OutputFile::write(std::string_view bytes) {
    if (const int error = write_all(fd(), bytes)) fail("Cannot write", error);
}

void OutputFile::finish() {
    const bool syncs = settings_.create.remove_files || settings_.create.verify;
    for (const int one : {fd(), directory_.get()}) {
        // A pipe cannot be synced.
        if (syncs && one >= 0 && fsync(one) != 0 && errno != EINVAL) {
            fail("Cannot write", errno);
        }
    }
    // So that it is read back from the storage.
    if (settings_.create.verify) posix_fadvise(fd(), 0, 0, POSIX_FADV_DONTNEED);
    if (close(fd_.release()) != 0 && errno != EINTR) fail("Cannot close", errno);
}

ArchiveOutput::ArchiveOutput(const Settings& settings, unsigned threads, const Messages& messages,
                             std::function<void(uint64_t)> on_write)
    : record_size_(settings.reader.record_size),
      on_write_(std::move(on_write)),
      file_(settings, messages),
      // On a tape, each write is a record.
      buffer_size_(S_ISCHR(file_.status().st_mode) ? record_size_ : output_buffer_size),
      buffer_(std::make_unique_for_overwrite<char[]>(buffer_size_)) {
    const std::string program = settings.filter.value_or(settings.create.compressor);
    if (!settings.filter) encoder_ = make_encoder(program, file_, threads);
    if (!encoder_ && !program.empty()) encoder_ = make_output_filter(program, file_.fd());
    // A pipe would get the file's own pages, which may change before they are read.
    may_send_ = !encoder_ && S_ISREG(file_.status().st_mode);
}

bool ArchiveOutput::is_archive(const struct stat& status) const {
    const struct stat& own = file_.status();
    return S_ISREG(own.st_mode) && status.st_ino == own.st_ino && status.st_dev == own.st_dev;
}

void ArchiveOutput::flush() {
    (encoder_ ? *encoder_ : file_).write({buffer_.get(), used_});
    written_ += std::exchange(used_, 0);
    on_write_(written_);
}

std::span<char> ArchiveOutput::room(uint64_t wanted) {
    if (used_ == buffer_size_) flush();
    return {&buffer_[used_], std::min<uint64_t>(wanted, buffer_size_ - used_)};
}

void ArchiveOutput::append(std::string_view bytes) {
    while (!bytes.empty()) {
        const std::span<char> into = room(bytes.size());
        used_ += bytes.copy(into.data(), into.size());
        bytes.remove_prefix(into.size());
    }
}

void ArchiveOutput::append_zeros(uint64_t count) {
    while (count > 0) {
        const std::span<char> into = room(count);
        std::ranges::fill(into, '\0');
        used_ += into.size();
        count -= into.size();
    }
}

void ArchiveOutput::pad_block() { append_zeros(round_up(position()) - position()); }

ArchiveOutput::Copied ArchiveOutput::append_from(int fd, const Extent& extent) {
    auto at = static_cast<off_t>(extent.offset);
    uint64_t left = extent.size;
    // If this stops short, the plain calls below tell which of the two files is at fault.
    while (may_send_ && left >= output_buffer_size) {
        flush();
        const ssize_t sent = sendfile(file_.fd(), fd, &at, std::min(left, max_sent_at_once));
        if (sent <= 0) break;
        written_ += sent;
        left -= sent;
    }
    while (left > 0) {
        const std::span<char> into = room(left);
        const ssize_t got = uninterrupted([&] { return pread(fd, into.data(), into.size(), at); });
        if (got <= 0) return {extent.size - left, got < 0 ? errno : 0};
        used_ += got;
        at += got;
        left -= got;
    }
    return {extent.size};
}

void ArchiveOutput::finish() {
    append_zeros(round_up(position() + 2 * block_size, record_size_) - position());
    flush();
    if (encoder_) encoder_->finish();
    file_.finish();
}

}  // namespace ac::tarx
