#include <zstd.h>
#include <zstd_errors.h>

#include "utils/tarx/decode/codec.h"
#include "utils/tarx/decode/magic.h"

namespace ac::tarx {
namespace {

class Zstd final : public Codec {
  public:
    explicit Zstd(InputBuffer in) : Codec("zstd", std::move(in)), context_(ZSTD_createDCtx()) {
        if (!context_) fail_memory();
        const int longest = ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound;
        ZSTD_DCtx_setParameter(context_, ZSTD_d_windowLogMax, longest);
    }
    ~Zstd() override { ZSTD_freeDCtx(context_); }

  private:
    bool begin_stream() override {
        const std::string_view next = in_.peek(magic::zstd.size());
        if (next.empty()) return false;
        if (!magic::zstd.starts_with(next) && !is_skippable_frame(next)) fail_garbage();
        return true;
    }

    // A call that fails does not say what it has written. So one call, without room, decodes a
    // block into the library's window, and another, without input, hands it over.
    bool decode(Room& room) override {
        const size_t free = room.size();
        if (call(0, room)) return true;
        if (room.size() < free) return false;
        Room none;
        return call(in_.size(), none);
    }

    bool call(size_t input_size, Room& room) {
        ZSTD_inBuffer in{in_.data(), input_size, 0};
        ZSTD_outBuffer out{room.data(), room.size(), 0};
        const size_t status = ZSTD_decompressStream(context_, &out, &in);
        switch (ZSTD_getErrorCode(status)) {
            case ZSTD_error_no_error: break;
            case ZSTD_error_memory_allocation: fail_memory();
            case ZSTD_error_checksum_wrong: fail_checksum();
            case ZSTD_error_dictionary_wrong: fail("needs a dictionary");
            default: fail_damaged(ZSTD_getErrorName(status));
        }
        in_.consume(in.pos);
        room = room.subspan(out.pos);
        return status == 0;
    }

    ZSTD_DCtx* context_;
};

}  // namespace

std::unique_ptr<Source> make_zstd(InputBuffer in) { return std::make_unique<Zstd>(std::move(in)); }

}  // namespace ac::tarx
