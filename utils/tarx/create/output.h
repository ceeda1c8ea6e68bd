// The archive that is being written: a buffer, perhaps an encoder, and the file.
#pragma once

#include <sys/stat.h>

#include <functional>

#include "common/io/descriptors.h"
#include "utils/tarx/cli/settings.h"
#include "utils/tarx/encode/encoder.h"

namespace ac::tarx {

// The archive's file, or standard output.
class OutputFile final : public Sink {
  public:
    OutputFile(const Settings& settings, const Messages& messages);

    void write(std::string_view bytes) override;
    // Closes it. Under --remove-files and -W it first waits until the file is on its storage.
    void finish() override;

    int fd() const { return fd_.get(); }
    const struct stat& status() const { return status_; }

  private:
    [[noreturn]] void fail(std::string_view what, int error) const;

    const Settings& settings_;
    const Messages& messages_;
    UniqueFd fd_;
    UniqueFd directory_;  // to be synced with it
    struct stat status_{};
};

// Any function throws Error if the archive cannot be written.
class ArchiveOutput {
  public:
    // ON_WRITE is told the position whenever bytes leave the buffer.
    ArchiveOutput(const Settings& settings, unsigned threads, const Messages& messages,
                  std::function<void(uint64_t)> on_write);

    void append(std::string_view bytes);
    void append_zeros(uint64_t count);
    void pad_block();

    struct Copied {
        uint64_t size = 0;
        int error = 0;  // of the read that fell short, or 0 if the file ended
    };
    Copied append_from(int fd, const Extent& extent);

    // Adds the end marker and closes the file.
    void finish();

    uint64_t position() const { return written_ + used_; }
    bool is_archive(const struct stat& status) const;

  private:
    std::span<char> room(uint64_t wanted);
    void flush();

    const size_t record_size_;
    const std::function<void(uint64_t)> on_write_;
    OutputFile file_;
    std::unique_ptr<Sink> encoder_;
    const size_t buffer_size_;
    const std::unique_ptr<char[]> buffer_;
    size_t used_ = 0;
    uint64_t written_ = 0;
    bool may_send_ = false;
};

}  // namespace ac::tarx
