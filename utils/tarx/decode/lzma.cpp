// xz's forerunner .lzma, and lzip.
#include "utils/tarx/decode/liblzma.h"
#include "utils/tarx/decode/magic.h"

namespace ac::tarx {
namespace {

constexpr uint64_t any_window = UINT64_MAX;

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

    bool decode(Room& room) override { return decode_with(stream_, room); }

    LzmaStream stream_;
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

    bool decode(Room& room) override { return decode_with(stream_, room); }

    LzmaStream stream_;
};

}  // namespace

std::unique_ptr<Source> make_lzma(Feed feed) { return std::make_unique<Lzma>(std::move(feed)); }

std::unique_ptr<Source> make_lzip(Feed feed) { return std::make_unique<Lzip>(std::move(feed)); }

}  // namespace ac::tarx
