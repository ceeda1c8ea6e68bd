// What the decoders' tests share.
#pragma once

#include <gmock/gmock.h>

#include <random>
#include <string>

#include "tests/support/command.h"
#include "utils/tarx/decode/decoder.h"

namespace ac::tarx {

// Gives its bytes PIECE at a time.
class Pieces : public Source {
  public:
    struct Stalled {};

    explicit Pieces(std::string_view bytes, size_t piece = SIZE_MAX)
        : bytes_(bytes), piece_(piece) {}

    size_t read(char* into, size_t size) override {
        if (!poll_input()) throw Stalled{};
        const size_t count = bytes_.copy(into, std::min(size, piece_));
        bytes_.remove_prefix(count);
        return count;
    }
    bool poll_input() override { return !stalls_at_end || !bytes_.empty(); }

    bool stalls_at_end = false;

  private:
    std::string_view bytes_;
    size_t piece_;
};

struct Decoded {
    std::string data;
    std::string error;
    std::string warning;
};

inline Decoded read_out(Source& source, size_t room = 100'000) {
    Decoded result;
    std::string buffer(room, '\0');
    try {
        while (const size_t got = source.read(buffer.data(), room)) {
            result.data.append(buffer, 0, got);
        }
        source.finish();
        result.warning = source.warning();
    } catch (const StreamError& error) {
        result.error = error.what();
    } catch (const Pieces::Stalled&) {
        result.error = "stalled";
    }
    return result;
}

inline Decoded unpack(std::string_view packed) {
    const std::string_view head = packed.substr(0, 512);
    Pieces raw(packed.substr(head.size()));
    return read_out(*make_decoder(compression_of(head), head, raw, 2));
}

inline std::string pack(const std::string& command, const std::string& data) {
    const test::Result result = test::run({.argv = {"sh", "-c", command}, .input = data});
    EXPECT_EQ(result.status, 0) << command << ": " << result.err;
    return result.out;
}

// Text, noise and runs of one byte, so that a compressor uses each kind of block.
inline std::string sample(size_t size) {
    std::mt19937 random(1);
    std::string data;
    while (data.size() < size / 2) data += "line " + std::to_string(random() % 5000) + "\n";
    while (data.size() < size * 3 / 4) data += static_cast<char>(random());
    data.resize(size, 'x');
    return data;
}

// GoogleTest would print both sides, and their difference.
inline testing::AssertionResult is_clean(const Decoded& decoded, const std::string& expected) {
    if (decoded.error.empty() && decoded.data == expected) return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << decoded.data.size() << " bytes for " << expected.size() << "; " << decoded.error;
}

}  // namespace ac::tarx
