// Where the formats differ.
#include "utils/tarx/decode/decoder.h"

#include "tests/support/temp_dir.h"
#include "utils/tarx/decode/testing.h"

namespace ac::tarx {
namespace {

using namespace std::string_literals;

TEST(CompressionOf, TakesOtherBytesForNone) {
    for (const std::string& head :
         {""s, "\x1f"s, "<!DOCTYPE html>"s, std::string(512, '\0'), "a/b"s + std::string(509, 0),
          "]\0\0@"s + std::string(508, 0)}) {
        EXPECT_EQ(compression_of(head), Compression::none) << head;
    }
}

TEST(Trailer, GetsTheVerdictOfGnuTar) {
    const test::TempDir directory;
    directory.file("a", "text");
    const std::string archive = pack("tar -cf - -C " + directory.path() + " a", "");
    for (const std::string command :
         {"gzip", "bzip2", "xz -0", "lzma -0", "zstd", "lz4", "lz4 -l", "lzip -0", "lzop"}) {
        const std::string packed = pack(command, archive);
        const std::string program = command.substr(0, command.find(' '));
        for (const std::string& trailer :
             {"\0"s, std::string(700, '\0'), "g"s, "some more garbage"s, "LZ-----"s, "BZh-"s,
              packed.substr(0, 2), packed.substr(0, 4), packed.substr(0, 6),
              std::string(8, '\0') + packed}) {
            const test::Result gnu =
                test::run({.argv = {"tar", "-I", program, "-tf", "-"}, .input = packed + trailer});
            const Decoded decoded = unpack(packed + trailer);
            SCOPED_TRACE(command + " and " + testing::PrintToString(trailer.substr(0, 20)));
            EXPECT_EQ(decoded.error.empty() ? 0 : 2, gnu.status) << decoded.error;
            EXPECT_TRUE(decoded.data.starts_with(archive));
            EXPECT_EQ(!decoded.warning.empty(), gnu.status == 0 && !gnu.err.empty());
        }
    }
}

TEST(Trailer, IsNamedAsTheCause) {
    EXPECT_EQ(unpack(pack("xz -0", "data") + "junk").error, "The xz stream is followed by garbage");
}

TEST(SkippableFrame, MayStandAnywhere) {
    const std::string frame = "\x53\x2a\x4d\x18\3\0\0\0abc"s;
    for (const char* command : {"zstd", "lz4"}) {
        std::string packed = frame;
        for (const char* part : {"one", "two"}) packed.append(pack(command, part)).append(frame);
        EXPECT_TRUE(is_clean(unpack(packed), "onetwo")) << command;
        packed.pop_back();
        EXPECT_THAT(unpack(packed).error, testing::EndsWith("is cut short")) << command;
    }
}

TEST(SkippableFrame, MayBeLongerThanTheHead) {
    const std::string frame = "\x50\x2a\x4d\x18\0\0\4\0"s + std::string(1 << 18, 'x');
    EXPECT_TRUE(is_clean(unpack(frame + pack("zstd", "data")), "data"));
}

TEST(ZstdStream, MayHaveALongWindow) {
    std::string packed = pack("cat | zstd", "data");
    packed[5] = static_cast<char>((28 - 10) << 3);  // twice the library's usual limit
    EXPECT_TRUE(is_clean(unpack(packed), "data"));
}

TEST(LegacyLz4Stream, MayHaveSeveralBlocksAndAFrameAfterIt) {
    const std::string data(9 << 20, 'x');
    EXPECT_TRUE(is_clean(unpack(pack("lz4 -l", data) + pack("lz4", "end")), data + "end"));
}

TEST(CompressStream, RefusesABadHeaderOrCode) {
    EXPECT_EQ(unpack("\x1f\x9d").error, "The compress stream is cut short");
    EXPECT_EQ(unpack("\x1f\x9d\x91").error, "The compress stream is damaged: invalid header");
    EXPECT_EQ(unpack("\x1f\x9d\x90\x01\x01").error, "The compress stream is damaged: invalid code");
}

}  // namespace
}  // namespace ac::tarx
