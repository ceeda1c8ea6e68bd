// xz's forerunner .lzma, and lzip.
#include "utils/tarx/decode/liblzma.h"
#include "utils/tarx/decode/magic.h"

namespace ac::tarx {
namespace {

constexpr uint64_t any_window = UINT64_MAX;

class Lzma final : public Liblzma {
  public:
    explicit Lzma(InputBuffer in) : Liblzma("lzma", std::move(in)) {}

  private:
    bool begin_stream() override {
        const std::string_view next = in_.peek(lzma_header_size);
        if (next.empty()) return false;
        if (in_.consumed() > 0 && !is_lzma_header(next)) fail_garbage();
        check(lzma_alone_decoder(&stream_, any_window));
        return true;
    }

    bool decode(Room& room) override { return decode_with(stream_, room); }

    LzmaStream stream_;
};

class Lzip final : public Liblzma {
  public:
    explicit Lzip(InputBuffer in) : Liblzma("lzip", std::move(in)) {}

  private:
    static constexpr size_t header_size = 6;

    // lzip allows any bytes after the last stream, unless they look like a damaged header.
    bool begin_stream() override {
        const std::string_view next = in_.peek(header_size + 1);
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

std::unique_ptr<Source> make_lzma(InputBuffer in) { return std::make_unique<Lzma>(std::move(in)); }

std::unique_ptr<Source> make_lzip(InputBuffer in) { return std::make_unique<Lzip>(std::move(in)); }

}  // namespace ac::tarx
