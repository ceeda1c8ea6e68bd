// How each format begins.
#pragma once

#include <cstdint>
#include <string_view>

namespace ac::tarx {

namespace magic {
constexpr std::string_view gzip = "\x1f\x8b";
constexpr std::string_view compress = "\x1f\x9d";
constexpr std::string_view bzip2 = "BZh";
constexpr std::string_view xz{"\xfd\x37zXZ\0", 6};
constexpr std::string_view lzip = "LZIP";
constexpr std::string_view lzop = "\x89LZO";
constexpr std::string_view zstd = "\x28\xb5\x2f\xfd";
constexpr std::string_view lz4 = "\x04\x22\x4d\x18";
constexpr std::string_view lz4_legacy = "\x02\x21\x4c\x18";
}  // namespace magic

// Up to eight bytes as a number.
uint64_t little_endian(std::string_view bytes);
// zstd and lz4 have the same frames for data that a decoder passes over.
bool is_skippable_frame(std::string_view head);
// The old .lzma format has no magic number, so this goes by what its header can hold.
bool is_lzma_header(std::string_view head);
constexpr size_t lzma_header_size = 13;

}  // namespace ac::tarx
