// One block of an xz stream.
#pragma once

#include <condition_variable>
#include <mutex>

#include "utils/tarx/decode/liblzma.h"

namespace ac::tarx {

struct XzHeader {
    // BYTES is the whole header.
    XzHeader(std::string_view bytes, lzma_check check);
    ~XzHeader() { lzma_filters_free(filters, nullptr); }
    XzHeader(const XzHeader&) = delete;
    XzHeader& operator=(const XzHeader&) = delete;

    // Of what follows the header, if that states the sizes.
    uint64_t packed_size() const { return lzma_block_total_size(&block) - block.header_size; }
    // For its window, and for all of it both packed and unpacked. Huge if that is not known.
    uint64_t memory_when_buffered() const;

    lzma_filter filters[LZMA_FILTERS_MAX + 1] = {{.id = LZMA_VLI_UNKNOWN}};
    lzma_block block;
    lzma_ret status;
};

// It serves for one block after another, and keeps its window while that has the right size.
struct XzBlockDecoder {
    lzma_ret start(const XzHeader& header);

    lzma_block block{};  // the library reads it throughout, and leaves the true sizes in it
    LzmaStream stream;
};

// A block that is decoded from one buffer into another. Once all its input is there, a helper
// may decode it while the reader takes what is ready.
class BufferedXzBlock {
  public:
    // Begins a block, when the one before has ended. Returns false if memory is short.
    bool start(const XzHeader& header);
    // Takes what belongs to it of the bytes at hand.
    void gather(InputBuffer& in);
    bool wants_input() const { return gathered_ < packed_size_; }
    // Returns false once the block has ended, or needs more input. For one thread at a time.
    bool decode_piece();

    // Fills some of ROOM, and shrinks it. Returns LZMA_OK if it did, LZMA_BUF_ERROR for want of
    // input, and otherwise how the block ended. Unless it HAS_HELPER, this thread decodes it.
    lzma_ret read(std::span<char>& room, bool has_helper);

    const lzma_block& sizes() const { return decoder_.block; }
    uint64_t memory() const { return memory_; }

  private:
    XzBlockDecoder decoder_;
    std::unique_ptr<uint8_t[]> packed_;
    std::unique_ptr<uint8_t[]> unpacked_;
    size_t packed_size_ = 0;
    size_t unpacked_size_ = 0;
    uint64_t memory_ = 0;
    size_t gathered_ = 0;
    size_t delivered_ = 0;

    std::mutex mutex_;
    std::condition_variable advanced_;
    size_t decoded_ = 0;
    lzma_ret status_ = LZMA_OK;
};

}  // namespace ac::tarx
