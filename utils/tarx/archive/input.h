// The bytes of a tar stream, read in chunks that the writers can share without a copy.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "utils/tarx/decode/source.h"

namespace ac::tarx {

constexpr size_t block_size = 512;

// An uncompressed archive in a regular file.
struct Seekable {
    int fd;
    uint64_t start;  // of the archive, in the file
    uint64_t size;   // from there
};

class Input {
  public:
    static constexpr size_t chunk_size = 1024 * 1024;
    using Chunk = std::shared_ptr<char[]>;

    // HEAD has been read from SOURCE already. With FILE, the source is not used.
    Input(Source& source, std::string_view head = {}, std::optional<Seekable> file = {});

    // All the bytes at hand: at least SIZE, which is at most chunk_size, unless the stream ends
    // first. They stay valid until a peek or skip goes beyond them, or while chunk() is held.
    std::string_view peek(size_t size) {
        if (end_ - next_ < size) refill(size);
        return {chunk_.get() + next_, end_ - next_};
    }
    const Chunk& chunk() const { return chunk_; }

    // Passes over SIZE bytes, by seeking if it can. Returns false if the stream ends first.
    bool skip(uint64_t size);

    // Reads nothing ahead past POSITION, for what follows an archive in a pipe is another's.
    void read_ahead_to(uint64_t position) { horizon_ = position; }
    // Moves a file's own offset to position(), for whoever shares it.
    void leave() const;

    uint64_t position() const { return position_; }
    const std::optional<Seekable>& file() const { return file_; }

  private:
    void refill(size_t size);
    size_t read(char* into, size_t size);
    Chunk free_chunk();

    // Reading starts small, and again after a seek, and doubles for as long as the bytes are used.
    static constexpr size_t min_read_ahead = 16 * 1024;
    static constexpr size_t max_read_ahead = 256 * 1024;

    Source& source_;
    std::optional<Seekable> file_;
    std::vector<Chunk> chunks_;
    Chunk chunk_;
    size_t next_ = 0;  // in the chunk
    size_t end_ = 0;
    uint64_t position_ = 0;  // of next_, in the stream
    size_t read_ahead_ = min_read_ahead;
    uint64_t horizon_ = UINT64_MAX;
};

}  // namespace ac::tarx
