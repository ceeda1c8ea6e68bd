// Decompression. The format goes by the content, never by an option or a file's name.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "utils/tarx/decode/source.h"

namespace ac::tarx {

enum class Compression { none, gzip, bzip2, xz, lzma, zstd, lz4, lzip, lzop, compress };

// HEAD is the start of a stream that is not a tar header: 512 bytes, or all of a shorter one.
Compression compression_of(std::string_view head);

// Both decode HEAD, which has been read already, and then the rest of RAW, which outlives them.
std::unique_ptr<Source> make_decoder(Compression format, std::string_view head, Source& raw,
                                     unsigned threads);

// For -I: runs COMMAND -d with FD as its input, and reads its output. ON_STALL is called when
// that is about to take long.
std::unique_ptr<Source> make_filter(const std::string& command, int fd,
                                    std::function<void()> on_stall = {});

}  // namespace ac::tarx
