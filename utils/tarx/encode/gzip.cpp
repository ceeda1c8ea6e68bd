// One gzip member, since some readers stop after the first.
//
// libdeflate compresses twice as fast as zlib, but always ends its output with a final block. So
// zlib reads each chunk back to find that block, whose mark is cleared, and an empty stored block
// then brings the stream to a whole byte for the next chunk.
#include <libdeflate.h>
#include <zlib.h>

#include <vector>

#include "common/io/diagnostics.h"
#include "utils/tarx/encode/chunked.h"

namespace ac::tarx {
namespace {

constexpr int gzip_level = 6;
constexpr size_t gzip_chunk_size = 1 << 20;
// No name and no time, as from a pipe.
constexpr std::string_view gzip_header{"\x1f\x8b\x08\0\0\0\0\0\0\x03", 10};

// In bits from the start of a deflate stream.
struct BlockBounds {
    size_t start = 0;
    size_t end = 0;
};

BlockBounds find_final_block(std::string& deflated) {
    // What inflate says in data_type.
    constexpr int unused_bits = 63, in_final_block = 64, at_block_end = 128;
    std::vector<Bytef> scratch(256 << 10);
    z_stream stream{};
    if (inflateInit2(&stream, -MAX_WBITS) != Z_OK) throw std::bad_alloc();
    const std::unique_ptr<z_stream, decltype(&inflateEnd)> owner(&stream, inflateEnd);
    stream.next_in = reinterpret_cast<Bytef*>(deflated.data());
    stream.avail_in = static_cast<uInt>(deflated.size());
    for (BlockBounds block;;) {
        stream.next_out = scratch.data();
        stream.avail_out = static_cast<uInt>(scratch.size());
        if (inflate(&stream, Z_BLOCK) != Z_OK) throw Error("Cannot compress with gzip");
        if ((stream.data_type & at_block_end) == 0) continue;
        block = {block.end, stream.total_in * 8 - (stream.data_type & unused_bits)};
        if ((stream.data_type & in_final_block) != 0) return block;
    }
}

void leave_open(std::string& deflated) {
    const auto [start, end] = find_final_block(deflated);
    const auto keep = [](char& byte, unsigned mask) { byte = static_cast<char>(byte & mask); };
    keep(deflated[start / 8], ~(1U << start % 8));
    // A stored block starts with three zero bits.
    deflated.resize((end + 3 + 7) / 8);
    keep(deflated[end / 8], (1U << end % 8) - 1);
    deflated.append("\0\0\xff\xff", 4);
}

class GzipFormat final : public ChunkFormat {
  public:
    void compress(Chunk& chunk) const override {
        const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> state(
            libdeflate_alloc_compressor(gzip_level), libdeflate_free_compressor);
        if (!state) throw std::bad_alloc();
        const std::string& in = chunk.input;
        std::string& out = chunk.output;
        out.resize(libdeflate_deflate_compress_bound(state.get(), in.size()));
        out.resize(
            libdeflate_deflate_compress(state.get(), in.data(), in.size(), out.data(), out.size()));
        if (!chunk.is_last) leave_open(out);
        chunk.checksum = libdeflate_crc32(0, in.data(), in.size());
    }

    void join(const Chunk& chunk, Sink& out) override {
        if (size_ == 0) out.write(gzip_header);
        out.write(chunk.output);
        crc_ = crc32_combine(crc_, chunk.checksum, static_cast<z_off_t>(chunk.input.size()));
        size_ += chunk.input.size();
        if (!chunk.is_last) return;
        const uint64_t trailer = htole64(size_ << 32 | crc_);
        out.write({reinterpret_cast<const char*>(&trailer), sizeof trailer});
    }

  private:
    uLong crc_ = 0;
    uint64_t size_ = 0;
};

}  // namespace

std::unique_ptr<Sink> make_gzip_encoder(Sink& out, unsigned threads) {
    return make_chunked_encoder(std::make_unique<GzipFormat>(), gzip_chunk_size, out, threads);
}

}  // namespace ac::tarx
