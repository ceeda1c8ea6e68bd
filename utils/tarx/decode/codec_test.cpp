// What every format must do, on streams that its own program wrote.
#include "utils/tarx/decode/codec.h"

#include "utils/tarx/decode/testing.h"

namespace ac::tarx {
namespace {

struct Format {
    const char* name;
    const char* command;
    Compression compression;
    int checksum_from_end;  // 0 if it has none there
    unsigned threads = 1;
    bool by_zlib = false;
};

const Format formats[] = {
    {"gzip", "gzip", Compression::gzip, 8},
    {"gzip_by_zlib", "gzip", Compression::gzip, 8, 1, true},
    {"bzip2", "bzip2 -1", Compression::bzip2, 2},
    {"xz", "xz -0", Compression::xz, 12},
    {"xz_in_threads", "xz -0 -T2 --block-size=50000", Compression::xz, 12, 3},
    {"lzma", "lzma -0", Compression::lzma, 0},
    {"zstd", "zstd", Compression::zstd, 1},
    {"lz4", "lz4", Compression::lz4, 1},
    {"lz4_linked", "lz4 -B4 -BD -BX", Compression::lz4, 1},
    {"lz4_legacy", "lz4 -l", Compression::lz4, 0},
    {"lzip", "lzip -0", Compression::lzip, 20},
    {"compress", "compress -f", Compression::compress, 0},
    {"compress_12_bits", "compress -f -b12", Compression::compress, 0},
};

std::unique_ptr<Source> decoder_for(const Format& format, Source& raw) {
    if (format.by_zlib) return make_gzip_zlib(InputBuffer({}, raw));
    return make_decoder(format.compression, {}, raw, format.threads);
}

Decoded decode(const Format& format, std::string_view packed, size_t piece = SIZE_MAX,
               size_t room = 100'000) {
    Pieces raw(packed, piece);
    return read_out(*decoder_for(format, raw), room);
}

TEST(EveryFormat, IsKnownByItsContent) {
    for (const Format& format : formats) {
        EXPECT_EQ(compression_of(pack(format.command, "data")), format.compression) << format.name;
    }
}

TEST(EveryFormat, DecodesInPiecesOfAnySize) {
    const std::string large = sample(600'000);
    const std::string small = sample(5000);
    for (const Format& format : formats) {
        SCOPED_TRACE(format.name);
        EXPECT_TRUE(is_clean(decode(format, pack(format.command, large)), large));
        EXPECT_TRUE(is_clean(decode(format, pack(format.command, "")), ""));
        const std::string packed = pack(format.command, small);
        for (const size_t piece : {1, 7, 10'000}) {
            for (const size_t room : {1, 13, 5000}) {
                EXPECT_TRUE(is_clean(decode(format, packed, piece, room), small))
                    << piece << " in, " << room << " out";
            }
        }
    }
}

TEST(EveryFormat, DecodesStreamsInARow) {
    const std::string data = sample(3000);
    for (const Format& format : formats) {
        if (format.compression == Compression::compress) continue;
        const std::string packed =
            pack(format.command, data) + pack(format.command, "") + pack(format.command, "end");
        for (const size_t piece : {1, 3, 10'000}) {
            EXPECT_TRUE(is_clean(decode(format, packed, piece), data + "end")) << format.name;
        }
    }
}

TEST(EveryFormat, ReportsACutAnywhere) {
    const std::string data = sample(300);
    for (const Format& format : formats) {
        if (format.compression == Compression::compress) continue;
        const std::string packed = pack(format.command, data);
        for (size_t size = 5; size < packed.size(); ++size) {
            const Decoded decoded = decode(format, packed.substr(0, size));
            EXPECT_THAT(decoded.error, testing::EndsWith("is cut short"))
                << format.name << " at " << size;
            EXPECT_TRUE(data.starts_with(decoded.data)) << format.name << " at " << size;
        }
    }
}

TEST(EveryFormat, GivesAllItsDataBeforeAWrongChecksum) {
    const std::string data = sample(150'000);
    for (const Format& format : formats) {
        if (format.checksum_from_end == 0) continue;
        SCOPED_TRACE(format.name);
        std::string packed = pack(format.command, data);
        packed[packed.size() - format.checksum_from_end] ^= 1;
        const Decoded decoded = decode(format, packed);
        EXPECT_THAT(decoded.error, testing::EndsWith("wrong checksum"));
        EXPECT_TRUE(decoded.data == data) << decoded.data.size();

        Pieces raw(packed);
        const auto decoder = decoder_for(format, raw);
        char first = 0;
        EXPECT_EQ(decoder->read(&first, 1), 1U);
        EXPECT_THROW(decoder->finish(), StreamError);
        EXPECT_THROW(decoder->read(&first, 1), StreamError);
    }
}

TEST(EveryFormat, GivesWhatItHasBeforeItWaits) {
    const std::string data = sample(300'000);
    for (const Format& format : formats) {
        const std::string packed = pack(format.command, data);
        for (const size_t size : {packed.size() / 2, packed.size()}) {
            const std::string_view part(packed.data(), size);
            Pieces raw(part, 4096);
            raw.stalls_at_end = true;
            const Decoded decoded = read_out(*decoder_for(format, raw), 1000);
            EXPECT_EQ(decoded.error, "stalled") << format.name;
            Format serial = format;
            serial.threads = 1;
            const size_t expected =
                size == packed.size() ? data.size() : decode(serial, part).data.size();
            EXPECT_EQ(decoded.data.size(), expected) << format.name;
        }
    }
}

TEST(EveryFormat, PassesNoDamageThatAChecksumCovers) {
    const std::string data = sample(2000);
    std::mt19937 random(1);
    for (const Format& format : formats) {
        const std::string packed = pack(format.command, data);
        int refused = 0;
        for (int round = 0; round < 100; ++round) {
            std::string damaged = packed;
            const size_t at = 13 + random() % (packed.size() - 13);
            damaged[at] = static_cast<char>(damaged[at] ^ (1 + random() % 255));
            const Decoded decoded = decode(format, damaged);
            refused += !decoded.error.empty();
            if (format.checksum_from_end == 0 || !decoded.error.empty()) continue;
            EXPECT_TRUE(decoded.data == data) << format.name << " at " << at;
        }
        EXPECT_GT(refused, 0) << format.name;
    }
}

// A checksum covers every byte of the headers, the blocks, the index and the footer.
TEST(XzStream, FailsAlikeWithAnyThreadsWhereverItIsDamaged) {
    const std::string data = sample(200) + std::string(110'000, 'x');
    const std::string packed = pack("xz -0 -T2 --block-size=50000", data);
    const auto decode_in = [](const std::string& bytes, unsigned threads, size_t piece) {
        return decode({"xz", "", Compression::xz, 0, threads}, bytes, piece);
    };
    for (size_t at = 0; at < packed.size(); at++) {
        std::string damaged = packed;
        damaged[at] ^= 4;
        for (const std::string& bytes : {damaged, packed.substr(0, at + 1)}) {
            const Decoded alone = decode_in(bytes, 1, SIZE_MAX);
            const Decoded shared = decode_in(bytes, 3, at % 2 == 0 ? 7 : SIZE_MAX);
            EXPECT_EQ(alone.error.empty(), bytes == packed) << at;
            EXPECT_EQ(shared.error, alone.error) << at;
            EXPECT_TRUE(shared.data == alone.data) << at;
        }
    }
}

// Each library has its own words for a block of the reserved type.
TEST(GzipStream, GoesToTheDecoderOfTheBuild) {
    std::string packed = pack("gzip -n", "data");
    packed[10] |= 6;
    const std::string by_zlib = "The gzip stream is damaged: invalid block type";
    EXPECT_EQ(decode(formats[1], packed).error, by_zlib);
#ifdef ANYCALL_ISAL
    EXPECT_EQ(decode(formats[0], packed).error, "The gzip stream is damaged: invalid block");
#else
    EXPECT_EQ(decode(formats[0], packed).error, by_zlib);
#endif
}

TEST(GzipStream, HasItsHeaderCheckedInPiecesOfAnySize) {
    using namespace std::string_literals;
    std::string header = "\x1f\x8b\x08\x1e\0\0\0\0\0\3"s + "\4\0ab\0\0"s + "name\0note\0"s;
    // Its checksum is the lower half of the one in a trailer.
    const std::string packed_header = pack("gzip -n", header);
    header += packed_header.substr(packed_header.size() - 8, 2);
    const std::string packed = header + pack("gzip -n", "data").substr(10);
    for (const Format& format : {formats[0], formats[1]}) {
        for (size_t piece = 1; piece <= header.size(); piece++) {
            SCOPED_TRACE(format.name + (" by " + std::to_string(piece)));
            EXPECT_TRUE(is_clean(decode(format, packed + packed, piece), "datadata"));
            for (const auto& [at, cause] :
                 {std::pair(2, "unknown compression method"),
                  std::pair(3, "unknown header flags set"), std::pair(17, "header crc mismatch")}) {
                std::string damaged = packed;
                damaged[at] ^= 0x20;
                EXPECT_EQ(decode(format, damaged, piece).error,
                          "The gzip stream is damaged: "s + cause);
            }
        }
    }
}

TEST(GzipStream, MayHaveOptionalFieldsInItsHeader) {
    using namespace std::string_literals;
    std::string packed = pack("gzip -n", "data");
    packed[3] = 4 | 8 | 16;
    packed.insert(10, "\4\0ab\0\0"s + "name\0"s + std::string(200'000, 'c') + '\0');
    for (const Format& format : {formats[0], formats[1]}) {
        EXPECT_TRUE(is_clean(decode(format, packed), "data"));
        EXPECT_TRUE(is_clean(decode(format, packed, 1), "data"));
    }
}

}  // namespace
}  // namespace ac::tarx
