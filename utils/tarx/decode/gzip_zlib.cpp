// gzip by zlib, for a build without ISA-L.
#include <zlib.h>

#include "utils/tarx/decode/gzip.h"

namespace ac::tarx {
namespace {

class ZlibGzip final : public Gzip {
  public:
    explicit ZlibGzip(InputBuffer in) : Gzip(std::move(in)) {
        constexpr int gzip_wrapper = 16;
        if (inflateInit2(&stream_, MAX_WBITS + gzip_wrapper) != Z_OK) fail_memory();
    }
    ~ZlibGzip() override { inflateEnd(&stream_); }

  private:
    void reset() override { inflateReset(&stream_); }

    bool decode(Room& room) override {
        const int status = run(stream_, room, [&] { return inflate(&stream_, Z_NO_FLUSH); });
        if (status == Z_MEM_ERROR) fail_memory();
        if (status == Z_DATA_ERROR) {
            const std::string_view cause = stream_.msg;
            if (cause.ends_with("data check") || cause.ends_with("length check")) fail_checksum();
            fail_damaged(cause);
        }
        return status == Z_STREAM_END;
    }

    z_stream stream_{};
};

}  // namespace

std::unique_ptr<Source> make_gzip_zlib(InputBuffer in) {
    return std::make_unique<ZlibGzip>(std::move(in));
}

}  // namespace ac::tarx
