// The three formats that liblzma reads: xz, its forerunner .lzma, and lzip.
#include <lzma.h>
#include <malloc.h>

#include "utils/tarx/decode/codec.h"
#include "utils/tarx/decode/magic.h"

namespace ac::tarx {
namespace {

constexpr uint64_t any_window = UINT64_MAX;

class Liblzma : public Codec {
  public:
    using Codec::Codec;
    ~Liblzma() override { lzma_end(&stream_); }

  protected:
    bool decode(Room& room) override {
        stream_.next_in = reinterpret_cast<const uint8_t*>(feed_.data());
        stream_.avail_in = feed_.size();
        stream_.next_out = reinterpret_cast<uint8_t*>(room.data());
        stream_.avail_out = room.size();
        // One idle call means nothing: only the next waits for the threads' output.
        lzma_ret status = LZMA_OK;
        while (status == LZMA_OK && stream_.avail_in == feed_.size() &&
               stream_.avail_out == room.size()) {
            status = lzma_code(&stream_, LZMA_RUN);
        }
        feed_.consume(feed_.size() - stream_.avail_in);
        room = room.last(stream_.avail_out);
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

    lzma_stream stream_{};
};

class Xz final : public Liblzma {
  public:
    Xz(Feed feed, unsigned threads) : Liblzma("xz", std::move(feed)), threads_(threads) {
        // Left to itself, malloc comes to keep the blocks' freed buffers: some 6 MiB more.
        if (threads > 1) mallopt(M_MMAP_THRESHOLD, 2 << 20);
    }

  private:
    // A thread holds a window and a whole block, packed and unpacked: some 35 MiB at xz's default
    // level. This is enough for two. A block that needs more is decoded by the calling thread.
    static constexpr uint64_t memory_for_threads = 72 << 20;

    bool begin_stream() override {
        if (feed_.skip_zeros() % 4 != 0) fail_garbage();
        const std::string_view next = feed_.peek(magic::xz.size());
        if (next.empty()) return false;
        if (!magic::xz.starts_with(next)) fail_garbage();
        const lzma_mt options{.flags = LZMA_TELL_UNSUPPORTED_CHECK,
                              .threads = threads_,
                              .memlimit_threading = memory_for_threads,
                              .memlimit_stop = any_window};
        check(threads_ > 1 ? lzma_stream_decoder_mt(&stream_, &options)
                           : lzma_stream_decoder(&stream_, any_window, options.flags));
        return true;
    }

    // Without input liblzma waits for the block in hand, and no other thread would get one.
    bool decode(Room& room) override {
        if (threads_ > 1 && feed_.size() == 0 && feed_.can_fill_at_once()) feed_.fill();
        return Liblzma::decode(room);
    }

    unsigned threads_;
};

class Lzma final : public Liblzma {
  public:
    explicit Lzma(Feed feed) : Liblzma("lzma", std::move(feed)) {}

  private:
    bool begin_stream() override {
        const std::string_view next = feed_.peek(lzma_header_size);
        if (next.empty()) return false;
        if (feed_.consumed() > 0 && !is_lzma_header(next)) fail_garbage();
        check(lzma_alone_decoder(&stream_, any_window));
        return true;
    }
};

class Lzip final : public Liblzma {
  public:
    explicit Lzip(Feed feed) : Liblzma("lzip", std::move(feed)) {}

  private:
    static constexpr size_t header_size = 6;

    // lzip allows any bytes after the last stream, unless they look like a damaged header.
    bool begin_stream() override {
        const std::string_view next = feed_.peek(header_size + 1);
        if (next.empty()) return false;
        const std::string_view start = next.substr(0, magic::lzip.size());
        if (magic::lzip.starts_with(start)) {
            check(lzma_lzip_decoder(&stream_, any_window, 0));
            return true;
        }
        size_t alike = 0;
        for (size_t i = 0; i < start.size(); ++i) alike += start[i] == magic::lzip[i];
        if (next.size() > header_size && alike > 1) fail_damaged("invalid header");
        return false;
    }
};

}  // namespace

std::unique_ptr<Source> make_xz(Feed feed, unsigned threads) {
    return std::make_unique<Xz>(std::move(feed), threads);
}

std::unique_ptr<Source> make_lzma(Feed feed) { return std::make_unique<Lzma>(std::move(feed)); }

std::unique_ptr<Source> make_lzip(Feed feed) { return std::make_unique<Lzip>(std::move(feed)); }

}  // namespace ac::tarx
