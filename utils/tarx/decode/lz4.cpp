// lz4: frames, and the legacy format, which is bare blocks, each after its size.
#include <lz4.h>
#include <lz4frame.h>

#include <string>

#include "utils/tarx/decode/codec.h"
#include "utils/tarx/decode/magic.h"

namespace ac::tarx {
namespace {

class Lz4 final : public Codec {
  public:
    explicit Lz4(InputBuffer in) : Codec("lz4", std::move(in)) {
        if (LZ4F_isError(LZ4F_createDecompressionContext(&context_, LZ4F_VERSION))) fail_memory();
    }
    ~Lz4() override { LZ4F_freeDecompressionContext(context_); }

  private:
    static constexpr size_t word = 4;  // a magic number, or the size before a block
    static constexpr int legacy_block_size = 8 << 20;

    bool begin_stream() override {
        const std::string_view next = in_.peek(word);
        if (next.empty()) return false;
        legacy_ = next == magic::lz4_legacy;
        if (legacy_) {
            in_.consume(word);
        } else if (!magic::lz4.starts_with(next) && !is_skippable_frame(next)) {
            fail_garbage();
        }
        return true;
    }

    bool decode(Room& room) override { return legacy_ ? decode_legacy(room) : decode_frame(room); }

    // A call that fails does not say what it has written. So one without input hands over what
    // is left of a block, and the next gets no more than one block.
    bool decode_frame(Room& room) {
        const size_t free = room.size();
        const size_t wanted = call(0, room);
        if (wanted == 0 || room.size() < free) return wanted == 0;
        return call(std::min(in_.size(), wanted > word ? wanted - word : wanted), room) == 0;
    }

    // Returns how much input the library wants next, the following block's size included.
    size_t call(size_t used, Room& room) {
        size_t made = room.size();
        const size_t status =
            LZ4F_decompress(context_, room.data(), &made, in_.data(), &used, nullptr);
        if (LZ4F_isError(status)) {
            const std::string_view name = LZ4F_getErrorName(status);
            if (name.ends_with("Checksum_invalid")) fail_checksum();
            if (name.ends_with("allocation_failed")) fail_memory();
            fail_damaged("invalid data");
        }
        in_.consume(used);
        room = room.subspan(made);
        return status;
    }

    bool decode_legacy(Room& room) {
        if (unread_.empty() && !read_legacy_block()) return true;
        const size_t count = unread_.copy(room.data(), room.size());
        unread_.remove_prefix(count);
        room = room.subspan(count);
        return false;
    }

    // There is no end mark: a size that no block can have is the next magic number.
    bool read_legacy_block() {
        const std::string_view next = in_.peek(word);
        const size_t size = little_endian(next);
        if (next.empty() || size > LZ4_COMPRESSBOUND(legacy_block_size)) return false;
        if (next.size() < word) fail_cut();
        in_.consume(word);
        std::string packed;
        packed.reserve(size);
        while (packed.size() < size) {
            if (in_.peek(1).empty()) fail_cut();
            const size_t count = std::min(in_.size(), size - packed.size());
            packed.append(in_.data(), count);
            in_.consume(count);
        }
        if (!block_) block_ = std::make_unique_for_overwrite<char[]>(legacy_block_size);
        const int made = LZ4_decompress_safe(packed.data(), block_.get(), static_cast<int>(size),
                                             legacy_block_size);
        if (made < 0) fail_damaged("invalid data");
        unread_ = std::string_view(block_.get(), made);
        return true;
    }

    LZ4F_dctx* context_ = nullptr;
    bool legacy_ = false;
    std::unique_ptr<char[]> block_;
    std::string_view unread_;
};

}  // namespace

std::unique_ptr<Source> make_lz4(InputBuffer in) { return std::make_unique<Lz4>(std::move(in)); }

}  // namespace ac::tarx
