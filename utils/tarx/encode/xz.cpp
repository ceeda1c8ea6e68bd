// An xz stream, from the library's threads. Its blocks are the same with one thread as with many.
#include "utils/tarx/decode/liblzma.h"
#include "utils/tarx/encode/encoder.h"

namespace ac::tarx {
namespace {

class XzEncoder final : public Sink {
  public:
    XzEncoder(Sink& out, unsigned threads) : out_(out) {
        lzma_mt options{};
        options.threads = threads;
        options.preset = LZMA_PRESET_DEFAULT;
        options.check = LZMA_CHECK_CRC64;
        // Each thread takes 165 MB. The limit is that of xz -T0.
        while (options.threads > 1 &&
               lzma_stream_encoder_mt_memusage(&options) > lzma_physmem() / 4) {
            options.threads--;
        }
        check(lzma_stream_encoder_mt(&stream_, &options));
    }

    void write(std::string_view bytes) override {
        stream_.next_in = reinterpret_cast<const uint8_t*>(bytes.data());
        stream_.avail_in = bytes.size();
        while (stream_.avail_in > 0) code(LZMA_RUN);
    }

    void finish() override {
        while (code(LZMA_FINISH) != LZMA_STREAM_END) {
        }
    }

  private:
    static lzma_ret check(lzma_ret status) {
        if (status == LZMA_MEM_ERROR) throw std::bad_alloc();
        if (status != LZMA_OK && status != LZMA_STREAM_END) throw Error("Cannot compress with xz");
        return status;
    }

    lzma_ret code(lzma_action action) {
        stream_.next_out = reinterpret_cast<uint8_t*>(buffer_.data());
        stream_.avail_out = buffer_.size();
        const lzma_ret status = check(lzma_code(&stream_, action));
        out_.write({buffer_.data(), buffer_.size() - stream_.avail_out});
        return status;
    }

    Sink& out_;
    LzmaStream stream_;
    std::string buffer_ = std::string(128 << 10, '\0');
};

}  // namespace

std::unique_ptr<Sink> make_xz_encoder(Sink& out, unsigned threads) {
    return std::make_unique<XzEncoder>(out, threads);
}

}  // namespace ac::tarx
