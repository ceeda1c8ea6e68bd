// What the three formats that liblzma reads have in common.
#pragma once

#include <lzma.h>

#include "utils/tarx/decode/codec.h"

namespace ac::tarx {

struct LzmaStream : lzma_stream {
    LzmaStream() : lzma_stream{} {}
    ~LzmaStream() { lzma_end(this); }
    LzmaStream(const LzmaStream&) = delete;
    LzmaStream& operator=(const LzmaStream&) = delete;
};

class Liblzma : public Codec {
  public:
    using Codec::Codec;

  protected:
    // As Codec::decode, with one of the library's decoders.
    bool decode_with(lzma_stream& stream, Room& room) {
        stream.next_in = reinterpret_cast<const uint8_t*>(in_.data());
        stream.avail_in = in_.size();
        stream.next_out = reinterpret_cast<uint8_t*>(room.data());
        stream.avail_out = room.size();
        const lzma_ret status = lzma_code(&stream, LZMA_RUN);
        in_.consume(in_.size() - stream.avail_in);
        room = room.last(stream.avail_out);
        check(status);
        return status == LZMA_STREAM_END;
    }

    void check(lzma_ret status) const {
        switch (status) {
            case LZMA_OK:
            case LZMA_STREAM_END:
            case LZMA_BUF_ERROR: return;
            case LZMA_MEM_ERROR: fail_memory();
            case LZMA_FORMAT_ERROR: fail_damaged("invalid header");
            case LZMA_OPTIONS_ERROR: fail("uses options that are not supported");
            case LZMA_UNSUPPORTED_CHECK: fail("has a kind of checksum that is not supported");
            default: fail_damaged("invalid data or wrong checksum");
        }
    }
};

}  // namespace ac::tarx
