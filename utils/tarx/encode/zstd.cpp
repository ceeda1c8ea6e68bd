// A zstd stream with a frame for each chunk. The library has threads of its own, but not as Debian
// builds it for static linking.
#include <zstd.h>

#include "common/io/diagnostics.h"
#include "utils/tarx/encode/chunked.h"

namespace ac::tarx {
namespace {

// Four times the window, as in the library's own threads.
constexpr size_t zstd_chunk_size = 8 << 20;

class ZstdFormat final : public ChunkFormat {
  public:
    void compress(Chunk& chunk) const override {
        const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> state(ZSTD_createCCtx(),
                                                                         ZSTD_freeCCtx);
        if (!state) throw std::bad_alloc();
        ZSTD_CCtx_setParameter(state.get(), ZSTD_c_checksumFlag, 1);
        const std::string& in = chunk.input;
        // Not a string, which would touch all of its pages.
        const size_t room = ZSTD_compressBound(in.size());
        const auto out = std::make_unique_for_overwrite<char[]>(room);
        const size_t size = ZSTD_compress2(state.get(), out.get(), room, in.data(), in.size());
        if (ZSTD_isError(size) != 0) {
            throw Error(std::string("Cannot compress with zstd: ") + ZSTD_getErrorName(size));
        }
        chunk.output.assign(out.get(), size);
    }

    void join(const Chunk& chunk, Sink& out) override { out.write(chunk.output); }
};

}  // namespace

std::unique_ptr<Sink> make_zstd_encoder(Sink& out, unsigned threads) {
    return make_chunked_encoder(std::make_unique<ZstdFormat>(), zstd_chunk_size, out, threads);
}

}  // namespace ac::tarx
