// What the formats share: a run of streams, decoded straight into the reader's buffer.
#pragma once

#include <exception>
#include <memory>
#include <span>
#include <string_view>

#include "utils/tarx/decode/input_buffer.h"
#include "utils/tarx/decode/source.h"

namespace ac::tarx {

class Codec : public Source {
  public:
    Codec(std::string_view name, InputBuffer in) : in_(std::move(in)), name_(name) {}
    Codec(const Codec&) = delete;
    Codec& operator=(const Codec&) = delete;

    size_t read(char* into, size_t size) final;
    void finish() final;

  protected:
    // The part of the reader's buffer that is still free.
    using Room = std::span<char>;

    // Looks at what comes next, and prepares to decode it. Returns false if no stream follows.
    // What may follow the last one differs by format: each has the verdict of its own program.
    virtual bool begin_stream() = 0;

    // Decodes some of the bytes at hand, and shrinks ROOM, even if it throws. Returns true at the
    // stream's end. To use neither input nor room is to ask for more input.
    virtual bool decode(Room& room) = 0;

    [[noreturn]] void fail(std::string_view how) const;
    [[noreturn]] void fail_cut() const { fail("is cut short"); }
    [[noreturn]] void fail_damaged(std::string_view cause) const;
    [[noreturn]] void fail_checksum() const { fail_damaged("wrong checksum"); }
    [[noreturn]] void fail_garbage() const { fail("is followed by garbage"); }
    [[noreturn]] void fail_memory() const { fail("needs more memory than there is"); }

    InputBuffer in_;

  private:
    enum class State { between_streams, in_stream, ended };

    void step(Room& room);

    std::string_view name_;
    State state_ = State::between_streams;
    std::exception_ptr failure_;
};

// Reads SOURCE to its end.
void discard_rest(Source& source);

std::unique_ptr<Source> make_gzip_isal(InputBuffer in);
std::unique_ptr<Source> make_gzip_zlib(InputBuffer in);
std::unique_ptr<Source> make_bzip2(InputBuffer in);
std::unique_ptr<Source> make_xz(InputBuffer in, unsigned threads);
std::unique_ptr<Source> make_lzma(InputBuffer in);
std::unique_ptr<Source> make_lzip(InputBuffer in);
std::unique_ptr<Source> make_zstd(InputBuffer in);
std::unique_ptr<Source> make_lz4(InputBuffer in);
std::unique_ptr<Source> make_lzop(InputBuffer in);
std::unique_ptr<Source> make_compress(InputBuffer in);

}  // namespace ac::tarx
