// gzip. zlib reads each header, and ISA-L, which is faster, the data and the trailer. Debian has
// ISA-L only as a shared library, so it is loaded on first use; without it zlib does everything.
#include <dlfcn.h>
#include <isa-l/igzip_lib.h>
#include <zlib.h>

#include "utils/tarx/decode/codec.h"
#include "utils/tarx/decode/magic.h"

namespace ac::tarx {
namespace {

class Gzip final : public Codec {
  public:
    Gzip(Feed feed, const char* isal_library) : Codec("gzip", std::move(feed)) {
        constexpr int gzip_wrapper = 16;
        if (inflateInit2(&zlib_, MAX_WBITS + gzip_wrapper) != Z_OK) fail_memory();
        load_isal(isal_library);
    }
    ~Gzip() override { inflateEnd(&zlib_); }

  private:
    void load_isal(const char* name) {
        void* library = dlopen(name, RTLD_LAZY);
        if (!library) return;
        isal_init_ = reinterpret_cast<decltype(isal_init_)>(dlsym(library, "isal_inflate_init"));
        isal_inflate_ = reinterpret_cast<decltype(isal_inflate_)>(dlsym(library, "isal_inflate"));
        if (isal_init_ && isal_inflate_) isal_ = std::make_unique_for_overwrite<inflate_state>();
    }

    bool begin_stream() override {
        const std::string_view next = feed_.peek(magic::gzip.size());
        if (next.empty() || !magic::gzip.starts_with(next)) {
            feed_.skip_zeros();
            if (feed_.size() > 0) fail_garbage();
            return false;
        }
        inflateReset(&zlib_);
        isal_has_stream_ = false;
        return true;
    }

    bool decode(Room& room) override {
        return isal_has_stream_ ? decode_by_isal(room) : decode_by_zlib(room);
    }

    // The two libraries give these fields the same names.
    int run(auto& state, Room& room, const auto& call) {
        state.next_in = reinterpret_cast<uint8_t*>(feed_.data());
        state.avail_in = static_cast<uint32_t>(feed_.size());
        state.next_out = reinterpret_cast<uint8_t*>(room.data());
        state.avail_out = static_cast<uint32_t>(room.size());
        const int status = call();
        feed_.consume(feed_.size() - state.avail_in);
        room = room.last(state.avail_out);
        return status;
    }

    bool decode_by_zlib(Room& room) {
        const int stop = isal_ ? Z_BLOCK : Z_NO_FLUSH;
        const int status = run(zlib_, room, [&] { return inflate(&zlib_, stop); });
        if (status == Z_MEM_ERROR) fail_memory();
        if (status == Z_DATA_ERROR) {
            const std::string_view cause = zlib_.msg;
            if (cause.ends_with("data check") || cause.ends_with("length check")) fail_checksum();
            fail_damaged(cause);
        }
        constexpr int before_block = 128;
        if (isal_ && (zlib_.data_type & before_block)) {
            isal_init_(isal_.get());
            isal_->crc_flag = ISAL_GZIP_NO_HDR_VER;
            isal_has_stream_ = true;
        }
        return status == Z_STREAM_END;
    }

    bool decode_by_isal(Room& room) {
        inflate_state& state = *isal_;
        const int status = run(state, room, [&] { return isal_inflate_(&state); });
        if (status == ISAL_INCORRECT_CHECKSUM) fail_checksum();
        if (status == ISAL_INVALID_BLOCK) fail_damaged("invalid block");
        if (status == ISAL_INVALID_LOOKBACK) fail_damaged("invalid distance");
        if (status < 0) fail_damaged("invalid code");
        return state.block_state == ISAL_BLOCK_FINISH;
    }

    z_stream zlib_{};
    decltype(&isal_inflate_init) isal_init_ = nullptr;
    decltype(&isal_inflate) isal_inflate_ = nullptr;
    std::unique_ptr<inflate_state> isal_;
    bool isal_has_stream_ = false;
};

}  // namespace

std::unique_ptr<Source> make_gzip(Feed feed, const char* isal_library) {
    return std::make_unique<Gzip>(std::move(feed), isal_library);
}

}  // namespace ac::tarx
