// An encoder that cuts its input into chunks of one size, compresses each by itself on any thread,
// and joins the results in order.
#pragma once

#include "utils/tarx/encode/encoder.h"

namespace ac::tarx {

struct Chunk {
    std::string input;  // never empty, unless the whole stream is
    bool is_last = false;
    std::string output;
    size_t output_bits = 0;  // for a format whose chunks do not end on a byte
    uint32_t checksum = 0;
};

class ChunkFormat {
  public:
    virtual ~ChunkFormat() = default;

    // On several threads at once.
    virtual void compress(Chunk& chunk) const = 0;
    // For one chunk after another.
    virtual void join(const Chunk& chunk, Sink& out) = 0;
};

std::unique_ptr<Sink> make_chunked_encoder(std::unique_ptr<ChunkFormat> format, size_t chunk_size,
                                           Sink& out, unsigned threads);

}  // namespace ac::tarx
