// Compression. Each encoder gives the same bytes whatever the number of threads, and however its
// input is cut into writes.
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace ac::tarx {

// Where a stream of bytes goes. Both functions throw Error.
class Sink {
  public:
    virtual ~Sink() = default;

    virtual void write(std::string_view bytes) = 0;
    // Ends the stream. Without this call it stays visibly cut short.
    virtual void finish() {}
};

// In place of the standard PROGRAM, such as "gzip". Null if there is no such encoder, or if the
// environment has options for that program. OUT outlives it.
std::unique_ptr<Sink> make_encoder(std::string_view program, Sink& out, unsigned threads);

// Has the shell run COMMAND, with FD as its output.
std::unique_ptr<Sink> make_output_filter(const std::string& command, int fd);

std::unique_ptr<Sink> make_bzip2_encoder(Sink& out, unsigned threads);
std::unique_ptr<Sink> make_gzip_encoder(Sink& out, unsigned threads);
std::unique_ptr<Sink> make_xz_encoder(Sink& out, unsigned threads);
std::unique_ptr<Sink> make_zstd_encoder(Sink& out, unsigned threads);

}  // namespace ac::tarx
