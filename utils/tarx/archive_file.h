// The archive's file, or standard input.
//
// GNU tar reads an uncompressed archive in records and leaves what follows the last one for the
// next program. We read far ahead, so we seek back in a file, and only peek into a pipe, taking
// out later what we have used.
#pragma once

#include <functional>

#include "common/io/descriptors.h"
#include "utils/tarx/archive/input.h"
#include "utils/tarx/messages.h"

namespace ac::tarx {

class ArchiveFile : public Source {
  public:
    // NAME is "-" for standard input. Throws Error.
    ArchiveFile(const std::string& name, size_t record_size, const Messages& messages);

    size_t read(char* into, size_t size) override;
    bool poll_input() override;
    // At least one block, unless the file is shorter.
    std::string read_head();

    // All of the file is wanted, so nothing need be left in it.
    void read_freely();
    // Leaves the file at the end of the record that reaches POSITION.
    void leave_at(uint64_t position);

    int fd() const { return fd_; }
    // If it is a regular file.
    const std::optional<Seekable>& extent() const { return extent_; }
    uint64_t position() const { return position_; }

    // The first is called before each read, the second when one is about to take long.
    void watch(std::function<void()> on_read, std::function<void()> on_stall) {
        on_read_ = std::move(on_read);
        on_stall_ = std::move(on_stall);
    }
    // For a program that reads the file in our place.
    void note_stall() const {
        if (on_stall_) on_stall_();
    }

  private:
    void start_peeking();
    ssize_t peek(char* into, size_t size);
    void take_up_to(uint64_t position);

    UniqueFd owned_;
    int fd_ = 0;
    size_t record_size_;
    std::optional<Seekable> extent_;
    bool is_free_ = false;
    uint64_t position_ = 0;
    std::function<void()> on_read_;
    std::function<void()> on_stall_;

    UniqueFd copy_[2];  // a pipe of our own, while we peek
    UniqueFd sink_;
    uint64_t taken_ = 0;  // out of the file
};

}  // namespace ac::tarx
