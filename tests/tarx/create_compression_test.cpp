#include "tests/tarx/fixture.h"

namespace ac::test {
namespace {

class CreateCompression : public TarxTest {
  protected:
    // Noise, text and runs, for stored, coded and nearly empty blocks.
    void make_data(size_t size) const {
        std::string data = noise(size / 8);
        while (data.size() < size / 2) data += std::to_string(data.size() % 9973) + " aaaab ";
        data.resize(size);
        dir.file("data", data);
    }
};
IN_EVERY_MODE(CreateCompression, false);

TEST_P(CreateCompression, IsOneStreamAndTheSameAtEveryThreadCount) {
    make_data(emulated() ? 1'100'000 : 3'000'000);
    // These decoders stop at the end of the first stream.
    dir.file("check.py", R"(import bz2, lzma, zlib
for suffix, decoder in [('gz', zlib.decompressobj(31)), ('bz2', bz2.BZ2Decompressor()),
                        ('xz', lzma.LZMADecompressor())]:
    assert decoder.decompress(open('1.' + suffix, 'rb').read()) == open('plain', 'rb').read()
    assert decoder.eof and not decoder.unused_data
)");
    EXPECT_EQ(shell(R"(tar -cf plain data
        for one in gz:gzip bz2:bzip2 xz:xz zst:zstd; do
            suffix=${one%:*} program=${one#*:}
            PATH=/none "$@" -caf 1.$suffix --threads=1 data
            "$@" -c --$program --threads=3 data | cmp - 1.$suffix
            $program -dc 1.$suffix | cmp - plain
        done
        python3 check.py)"),
              Result());
}

TEST_P(CreateCompression, EndsOnAChunksEdgeAndPastIt) {
    for (const auto& [program, size] : {std::pair{"gzip", 2 << 20}, {"zstd", 8 << 20}}) {
        for (const int more : {0, 1}) {
            dir.hole("data", size - 3 * 512 + more);
            EXPECT_EQ(shell(std::string("program=") + program + R"(; tar -b1 -cf plain data
                "$@" -b1 -c --$program --threads=2 data > two; $program -d < two | cmp - plain
                "$@" -b1 -c --$program --threads=1 data | cmp - two)"),
                      Result());
        }
    }
}

TEST_P(CreateCompression, OtherProgramsGiveTheirOwnBytes) {
    make_data(100'000);
    EXPECT_EQ(shell(R"(export XZ_OPT=-0
        for option in -Igzip '-Igzip -1 | cat' --lzip -J; do
            "$@" -cf ours "$option" data; tar -cf gnu "$option" data; cmp ours gnu
        done)"),
              Result());
}

TEST_P(CreateCompression, AProgramThatFailsIsAnErrorAndNothingIsRemoved) {
    make_data(3'000'000);
    for (const std::string program : {"exit 3", "cat; exit 3"}) {
        const Result result = call({"-cf", "a", "-I", program, "--remove-files", "data"});
        EXPECT_EQ(result.status, 2);
        EXPECT_THAT(result.err, testing::HasSubstr("Child returned status 3"));
    }
    EXPECT_EQ(call({"-cf", "a", "-I", "true", "--remove-files", "data"}).status, 2);
    EXPECT_EQ(read_file(dir / "data").size(), 3'000'000);
}

}  // namespace
}  // namespace ac::test
