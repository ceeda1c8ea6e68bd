#include "utils/tarx/decode/magic.h"

#include <algorithm>
#include <bit>

#include "utils/tarx/decode/decoder.h"

namespace ac::tarx {

uint64_t little_endian(std::string_view bytes) {
    uint64_t value = 0;
    for (size_t i = bytes.size(); i-- > 0;) value = value << 8 | static_cast<uint8_t>(bytes[i]);
    return value;
}

bool is_skippable_frame(std::string_view head) {
    return little_endian(head.substr(0, 4)) >> 4 == 0x184d2a5;
}

bool is_lzma_header(std::string_view head) {
    if (head.size() < lzma_header_size) return false;
    const unsigned properties = static_cast<uint8_t>(head[0]);
    const uint64_t window = little_endian(head.substr(1, 4));
    const uint64_t size = little_endian(head.substr(5, 8));
    const bool usual_window =
        std::has_single_bit(window) || (window % 3 == 0 && std::has_single_bit(window / 3));
    // Text with zeros after it, such as the name in a damaged tar header, has a size of 0.
    const bool usual_size = size == UINT64_MAX || (size > 0 && size < uint64_t{1} << 38);
    return properties < 9 * 5 * 5 && properties % 9 + properties / 9 % 5 <= 4 && window >= 4096 &&
           usual_window && usual_size;
}

Compression compression_of(std::string_view head) {
    if (is_skippable_frame(head)) {
        while (head.size() >= 8 && is_skippable_frame(head)) {
            head.remove_prefix(std::min(head.size(), 8 + little_endian(head.substr(4, 4))));
        }
        return head.starts_with(magic::lz4) ? Compression::lz4 : Compression::zstd;
    }
    if (head.starts_with(magic::gzip)) return Compression::gzip;
    if (head.starts_with(magic::xz)) return Compression::xz;
    if (head.starts_with(magic::zstd)) return Compression::zstd;
    if (head.starts_with(magic::bzip2)) return Compression::bzip2;
    if (head.starts_with(magic::lz4)) return Compression::lz4;
    if (head.starts_with(magic::lz4_legacy)) return Compression::lz4;
    if (head.starts_with(magic::lzip)) return Compression::lzip;
    if (head.starts_with(magic::lzop)) return Compression::lzop;
    if (head.starts_with(magic::compress)) return Compression::compress;
    return is_lzma_header(head) ? Compression::lzma : Compression::none;
}

}  // namespace ac::tarx
