// gzip by ISA-L, which is faster than zlib.
#include <isa-l/igzip_lib.h>

#include "utils/tarx/decode/gzip.h"

namespace ac::tarx {
namespace {

class IsalGzip final : public Gzip {
  public:
    explicit IsalGzip(InputBuffer in) : Gzip(std::move(in)) {}

  private:
    void reset() override {
        isal_inflate_init(&state_);
        state_.crc_flag = ISAL_GZIP_NO_HDR_VER;
        header_ = {};
        in_header_ = true;
    }

    bool decode(Room& room) override {
        if (in_header_) {
            read_header(room);
            return false;
        }
        const int status = run(state_, room, [&] { return isal_inflate(&state_); });
        if (status == ISAL_INCORRECT_CHECKSUM) fail_checksum();
        if (status == ISAL_INVALID_BLOCK) fail_damaged("invalid block");
        if (status == ISAL_INVALID_LOOKBACK) fail_damaged("invalid distance");
        if (status < 0) fail_damaged("invalid code");
        return state_.block_state == ISAL_BLOCK_FINISH;
    }

    // isal_inflate() could read it too, but forgets its flags if it comes in pieces.
    void read_header(Room& room) {
        constexpr uint32_t reserved_flags = 0xe0;
        const int status =
            run(state_, room, [&] { return isal_read_gzip_header(&state_, &header_); });
        if (header_.flags & reserved_flags) fail_damaged("unknown header flags set");
        if (status == ISAL_UNSUPPORTED_METHOD) fail_damaged("unknown compression method");
        if (status == ISAL_INCORRECT_CHECKSUM) fail_damaged("header crc mismatch");
        if (status < 0) fail_damaged("incorrect header check");
        in_header_ = status != ISAL_DECOMP_OK;
    }

    inflate_state state_;
    isal_gzip_header header_{};
    bool in_header_ = true;
};

}  // namespace

std::unique_ptr<Source> make_gzip_isal(InputBuffer in) {
    return std::make_unique<IsalGzip>(std::move(in));
}

}  // namespace ac::tarx
