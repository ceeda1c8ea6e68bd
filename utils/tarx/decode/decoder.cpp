#include "utils/tarx/decode/decoder.h"

#include <stdexcept>

#include "utils/tarx/decode/codec.h"

namespace ac::tarx {

std::unique_ptr<Source> make_decoder(Compression format, std::string_view head, Source& raw,
                                     unsigned threads) {
    InputBuffer in(head, raw);
    switch (format) {
        case Compression::gzip: return ANYCALL_MAKE_GZIP(std::move(in));
        case Compression::bzip2: return make_bzip2(std::move(in));
        case Compression::xz: return make_xz(std::move(in), threads);
        case Compression::lzma: return make_lzma(std::move(in));
        case Compression::zstd: return make_zstd(std::move(in));
        case Compression::lz4: return make_lz4(std::move(in));
        case Compression::lzip: return make_lzip(std::move(in));
        case Compression::lzop: return make_lzop(std::move(in));
        case Compression::compress: return make_compress(std::move(in));
        case Compression::none: break;
    }
    throw std::invalid_argument("an uncompressed stream has no decoder");
}

}  // namespace ac::tarx
