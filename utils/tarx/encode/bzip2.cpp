// One bzip2 stream, since some readers stop after the first. The library makes a stream of one
// block from each chunk, and the blocks are joined bit by bit.
#include <bzlib.h>

#include <bit>

#include "common/io/diagnostics.h"
#include "utils/tarx/encode/chunked.h"

namespace ac::tarx {
namespace {

// A block holds 899,981 bytes after run-length coding, which makes five of four at worst.
constexpr size_t bzip2_chunk_size = 719'000;
constexpr std::string_view bzip2_header = "BZh9";
constexpr size_t first_block_bit = 8 * bzip2_header.size();
constexpr uint64_t end_mark = 0x177245385090;
constexpr size_t mark_bits = 48, crc_bits = 32;

uint64_t bits_at(std::string_view bytes, size_t start, size_t count) {
    uint64_t value = 0;
    for (size_t bit = start; bit < start + count; bit++) {
        value = value << 1 | (bytes[bit / 8] >> (7 - bit % 8) & 1);
    }
    return value;
}

class Bzip2Format final : public ChunkFormat {
  public:
    void compress(Chunk& chunk) const override {
        std::string& out = chunk.output;
        const auto in_size = static_cast<unsigned>(chunk.input.size());
        unsigned size = in_size + in_size / 100 + 600;
        out.resize(size);
        if (BZ2_bzBuffToBuffCompress(out.data(), &size, chunk.input.data(), in_size, 9, 0, 0) !=
            BZ_OK) {
            throw std::bad_alloc();
        }
        // Up to seven bits of padding follow the end mark and the checksum.
        size_t end = 8 * size_t{size} - mark_bits - crc_bits;
        while (bits_at(out, end, mark_bits) != end_mark) end--;
        chunk.output_bits = end;
        chunk.checksum = static_cast<uint32_t>(bits_at(out, end + mark_bits, crc_bits));
    }

    void join(const Chunk& chunk, Sink& out) override {
        const size_t end = chunk.output_bits;
        for (size_t at = first_block_bit / 8; at < end / 8; at++) {
            put(static_cast<uint8_t>(chunk.output[at]), 8);
        }
        put(bits_at(chunk.output, end - end % 8, end % 8), end % 8);
        crc_ = std::rotl(crc_, 1) ^ chunk.checksum;
        if (chunk.is_last) {
            put(end_mark, mark_bits);
            put(crc_, crc_bits);
            put(0, 7);
        }
        out.write(bytes_);
        bytes_.clear();
    }

  private:
    void put(uint64_t value, size_t count) {
        bits_ = bits_ << count | value;
        for (count_ += count; count_ >= 8; count_ -= 8) {
            bytes_ += static_cast<char>(bits_ >> (count_ - 8));
        }
    }

    std::string bytes_{bzip2_header};
    uint64_t bits_ = 0;  // the last count_ are not in a byte yet
    size_t count_ = 0;
    uint32_t crc_ = 0;
};

}  // namespace

std::unique_ptr<Sink> make_bzip2_encoder(Sink& out, unsigned threads) {
    return make_chunked_encoder(std::make_unique<Bzip2Format>(), bzip2_chunk_size, out, threads);
}

}  // namespace ac::tarx
