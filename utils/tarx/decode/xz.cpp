// xz. A stream is a header, blocks, an index of the blocks' sizes, and a footer.
//
// Blocks that state their sizes are read ahead and decoded by threads. Anything else waits until
// those are delivered, so output and errors come as they would from one thread. liblzma has such a
// decoder too, but it gives up on the stream when a thread cannot be started.
#include <malloc.h>

#include "common/run/ordered_queue.h"
#include "common/run/thread_pool.h"
#include "utils/tarx/decode/magic.h"
#include "utils/tarx/decode/xz_block.h"

namespace ac::tarx {
namespace {

// A thread holds a window and a whole block, packed and unpacked: some 35 MiB at xz's default
// level. This is enough for two. A block that needs more is decoded by the calling thread.
constexpr uint64_t max_buffered_bytes = 72 << 20;
// A smaller block is not worth a thread.
constexpr uint64_t min_buffered_block = 32 << 10;

const uint8_t* bytes_of(std::string_view text) {
    return reinterpret_cast<const uint8_t*>(text.data());
}

class Xz final : public Liblzma {
  public:
    Xz(InputBuffer in, unsigned threads) : Liblzma("xz", std::move(in)), threads_(threads) {
        // Left to itself, malloc comes to keep the blocks' freed buffers: some 6 MiB more.
        if (threads > 1) mallopt(M_MMAP_THRESHOLD, 2 << 20);
    }
    ~Xz() override {
        queue_.stop();
        lzma_index_hash_end(index_, nullptr);
    }

  private:
    using Block = std::unique_ptr<BufferedXzBlock>;
    enum class Section { between_blocks, in_block, in_index };

    bool begin_stream() override {
        if (in_.skip_zeros() % 4 != 0) fail_garbage();
        const std::string_view next = in_.peek(magic::xz.size());
        if (next.empty()) return false;
        if (!magic::xz.starts_with(next)) fail_garbage();
        check(lzma_stream_header_decode(&flags_, bytes_of(take(LZMA_STREAM_HEADER_SIZE))));
        if (!lzma_check_is_supported(flags_.check)) check(LZMA_UNSUPPORTED_CHECK);
        index_ = lzma_index_hash_init(index_, nullptr);
        if (index_ == nullptr) fail_memory();
        section_ = Section::between_blocks;
        return true;
    }

    bool decode(Room& room) override {
        while (true) {
            if (section_ == Section::in_index) return read_index();
            if (section_ == Section::in_block) {
                const size_t free = room.size();
                if (!decode_with(direct_->stream, room)) return false;
                note_block(direct_->block);
                section_ = Section::between_blocks;
                if (room.size() < free) return false;
            }
            while (threads_ > 1 && read_ahead()) continue;
            if (!has_blocks_ahead()) {
                begin_next();
            } else if (!read_buffered(room)) {
                return false;
            }
        }
    }

    std::string_view take(size_t size) {
        const std::string_view bytes = in_.peek(size);
        if (bytes.size() < size) fail_cut();
        in_.consume(size);
        return bytes;
    }

    bool fill_without_waiting(size_t size) {
        while (in_.size() < size && in_.poll_input() && in_.fill()) continue;
        return in_.size() >= size;
    }

    // Of the block that comes next, or 0 if the index does.
    size_t header_size() const {
        const auto first = static_cast<uint8_t>(*in_.data());
        return first == 0 ? 0 : lzma_block_header_size_decode(first);
    }

    bool suits_a_thread(const XzHeader& header) const {
        return threads_ > 1 && header.block.uncompressed_size >= min_buffered_block &&
               buffered_bytes_ + header.memory_when_buffered() <= max_buffered_bytes;
    }

    bool buffer(const XzHeader& header) {
        direct_.reset();
        auto block = spare_ ? std::move(spare_) : std::make_unique<BufferedXzBlock>();
        if (!block->start(header)) return false;
        buffered_bytes_ += block->memory();
        gathering_ = std::move(block);
        return true;
    }

    bool has_blocks_ahead() const { return queue_.size() > 0 || gathering_; }

    void gather() {
        gathering_->gather(in_);
        if (gathering_->wants_input()) return;
        queue_.push(std::move(gathering_));
        if (queue_.count_unfinished() > pool_.size()) pool_.grow();
        queue_.wake_helper();
    }

    void decode_rest(BufferedXzBlock& block) const {
        while (!queue_.is_stopping() && block.decode_piece()) continue;
    }

    // Never waits for input. Returns whether it got any further.
    bool read_ahead() {
        if (!has_blocks_ahead()) return false;
        if (gathering_) {
            if (!fill_without_waiting(1)) return false;
            gather();
            return true;
        }
        if (queue_.count_unfinished() >= threads_ || queue_.size() >= 2UL * threads_ ||
            !fill_without_waiting(1)) {
            return false;
        }
        const size_t size = header_size();
        if (size == 0 || !fill_without_waiting(size)) return false;
        const XzHeader header({in_.data(), size}, flags_.check);
        if (!suits_a_thread(header) || !buffer(header)) return false;
        in_.consume(size);
        return true;
    }

    // With nothing read ahead.
    void begin_next() {
        if (in_.peek(1).empty()) fail_cut();
        if (header_size() == 0) {
            section_ = Section::in_index;
            return;
        }
        const XzHeader header(take(header_size()), flags_.check);
        if (suits_a_thread(header) && buffer(header)) return;
        spare_.reset();
        if (!direct_) direct_ = std::make_unique<XzBlockDecoder>();
        check(direct_->start(header));
        section_ = Section::in_block;
    }

    // Returns whether the first block ahead has ended, with nothing more for ROOM.
    bool read_buffered(Room& room) {
        const bool is_queued = queue_.size() > 0;
        const lzma_ret status = is_queued ? queue_.front()->read(room, pool_.size() > 0)
                                          : gathering_->read(room, false);
        check(status);
        if (status != LZMA_STREAM_END) return false;
        spare_ = is_queued ? queue_.pop([this](Block& block) { decode_rest(*block); })
                           : std::move(gathering_);
        buffered_bytes_ -= spare_->memory();
        note_block(spare_->sizes());
        return true;
    }

    void note_block(const lzma_block& block) {
        check(lzma_index_hash_append(index_, lzma_block_unpadded_size(&block),
                                     block.uncompressed_size));
    }

    // Returns true once it has read the footer too.
    bool read_index() {
        size_t used = 0;
        const lzma_ret status =
            lzma_index_hash_decode(index_, bytes_of({in_.data(), in_.size()}), &used, in_.size());
        in_.consume(used);
        check(status);
        if (status != LZMA_STREAM_END) return false;

        lzma_stream_flags footer{};
        const lzma_ret verdict =
            lzma_stream_footer_decode(&footer, bytes_of(take(LZMA_STREAM_HEADER_SIZE)));
        check(verdict == LZMA_FORMAT_ERROR ? LZMA_DATA_ERROR : verdict);
        if (footer.backward_size != lzma_index_hash_size(index_)) check(LZMA_DATA_ERROR);
        check(lzma_stream_flags_compare(&flags_, &footer));
        return true;
    }

    unsigned threads_;
    Section section_ = Section::between_blocks;
    lzma_stream_flags flags_{};
    lzma_index_hash* index_ = nullptr;
    std::unique_ptr<XzBlockDecoder> direct_;  // straight into the reader's buffer
    OrderedQueue<Block> queue_;               // those that have all their input
    Block gathering_;                         // the one after them
    Block spare_;                             // its pages need not be faulted in again
    uint64_t buffered_bytes_ = 0;
    ThreadPool pool_{threads_,
                     [this] { queue_.serve([this](Block& block) { decode_rest(*block); }); }};
};

}  // namespace

std::unique_ptr<Source> make_xz(InputBuffer in, unsigned threads) {
    return std::make_unique<Xz>(std::move(in), threads);
}

}  // namespace ac::tarx
