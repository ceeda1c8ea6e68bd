#include <bzlib.h>

#include "utils/tarx/decode/codec.h"
#include "utils/tarx/decode/magic.h"

namespace ac::tarx {
namespace {

class Bzip2 final : public Codec {
  public:
    explicit Bzip2(InputBuffer in) : Codec("bzip2", std::move(in)) {}
    ~Bzip2() override { BZ2_bzDecompressEnd(&stream_); }

    std::string_view warning() const override { return warning_; }

  private:
    bool begin_stream() override {
        const std::string_view next = in_.peek(4);
        if (next.empty()) return false;
        const bool has_level = next.size() < 4 || (next[3] >= '1' && next[3] <= '9');
        if (!magic::bzip2.starts_with(next.substr(0, 3)) || !has_level) {
            if (in_.consumed() == 0) fail_damaged("invalid header");
            warning_ = "Ignoring the garbage that follows the bzip2 stream";
            return false;
        }
        BZ2_bzDecompressEnd(&stream_);
        if (BZ2_bzDecompressInit(&stream_, 0, 0) != BZ_OK) fail_memory();
        return true;
    }

    bool decode(Room& room) override {
        stream_.next_in = in_.data();
        stream_.avail_in = static_cast<unsigned>(in_.size());
        stream_.next_out = room.data();
        stream_.avail_out = static_cast<unsigned>(room.size());
        const int status = BZ2_bzDecompress(&stream_);
        in_.consume(in_.size() - stream_.avail_in);
        room = room.last(stream_.avail_out);
        if (status == BZ_MEM_ERROR) fail_memory();
        if (status < 0) fail_damaged("invalid data or wrong checksum");
        return status == BZ_STREAM_END;
    }

    bz_stream stream_{};
    std::string_view warning_;
};

}  // namespace

std::unique_ptr<Source> make_bzip2(InputBuffer in) {
    return std::make_unique<Bzip2>(std::move(in));
}

}  // namespace ac::tarx
