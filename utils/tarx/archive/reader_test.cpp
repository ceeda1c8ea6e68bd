#include "utils/tarx/archive/reader.h"

#include "utils/tarx/archive/bounds.h"
#include "utils/tarx/archive/gnu_testing.h"

namespace ac::test {
namespace {

using namespace std::string_literals;
using tarx::Kind;

std::string small_member() { return TarBuilder().file("z", "text").bytes(); }

TEST(TarReader, EndsAndRecoversAsGnuDoes) {
    const std::string f = small_member(), zero(512, '\0'), junk(512, 'j');
    const std::string long_name = raw_extension("long", 'L');
    const std::string extension = raw_extension(pax_text({{"path", "p"}}));
    for (const std::string& archive : Strings{"",
                                              "short",
                                              junk + junk,
                                              zero,
                                              zero + zero,
                                              f,
                                              f + zero,
                                              f + zero + f,
                                              f + zero + "\0\0"s,
                                              f + "litter\n",
                                              f + "\0\0"s,
                                              f + junk.substr(1),
                                              f + zero + zero + junk + f,
                                              junk + f,
                                              f + junk + junk + f + junk + f,
                                              f + junk + zero + junk + f,
                                              zero + junk + f,
                                              f + long_name + junk + f,
                                              extension + junk + f,
                                              f + junk + extension + junk + f,
                                              long_name + zero + f,
                                              extension + zero + zero,
                                              raw_extension("", 'g')}) {
        expect_as_gnu(archive);
        expect_as_gnu(archive, in_full, {.ignore_zeros = true});
    }
}

TEST(TarReader, ADecodedStreamMayBeEmpty) {
    EXPECT_EQ(listed("", names_only, {.decoded = true}), Result{});
}

TEST(TarReader, ReadsNumbersAsGnuDoes) {
    namespace at = tar_offset;
    TarBuilder archive;
    archive.file("first");
    for (const size_t offset : {at::mode, at::uid, at::gid, at::size, at::time, at::device_major}) {
        const size_t width = offset == at::size || offset == at::time ? 12 : 8;
        for (std::string text :
             Strings{"", std::string(width, ' '), "  12 ", "\0 12"s, "12x", "18", "12 x", "\t7",
                     "+B", "-B", tar_number(-1, width), "\x80" + std::string(width - 1, '\xff')}) {
            text.resize(width);
            archive.add({.name = "f", .type = '3', .patches = {{offset, text}}})
                .file("a")
                .file("b");
        }
    }
    archive.add({.name = "wide", .uid = UINT32_MAX, .gid = 1 << 24, .time = 1L << 40});
    expect_as_gnu(archive.finish());
}

TEST(TarReader, TakesASignedChecksum) {
    std::string header = tar_header({.name = "\xe9"});
    const auto with_sum = [&](int change) {
        const int sum = std::stoi(header.substr(tar_offset::checksum, 6), nullptr, 8);
        return std::string(header).replace(tar_offset::checksum, 7, tar_number(sum + change, 7));
    };
    EXPECT_TRUE(tarx::is_header(header));
    EXPECT_TRUE(tarx::is_header(with_sum(-256)));
    EXPECT_FALSE(tarx::is_header(with_sum(1)));
    EXPECT_FALSE(tarx::is_header(header.substr(0, 511)));
    EXPECT_FALSE(tarx::is_header(std::string(512, '\0')));
    expect_as_gnu(with_sum(-256));
}

TEST(TarReader, ReadsNamesAsGnuDoes) {
    TarBuilder archive;
    for (const TarFormat format : {TarFormat::v7, TarFormat::ustar, TarFormat::gnu}) {
        archive.add({.name = std::string(100, 'n'),
                     .user = std::string(32, 'u'),
                     .format = format,
                     .patches = {{tar_offset::prefix, std::string(155, 'p')}}});
        archive.add({.name = std::string(512, 'n'),
                     .type = '2',
                     .link = std::string(101, 'l'),
                     .format = format});
    }
    for (const std::string& name : Strings{"", "a\0b"s, std::string(512, 'a'), "dir/"}) {
        archive.blocks(raw_extension("unused", 'L') + raw_extension(name, 'L')).file("short");
    }
    expect_as_gnu(archive.file("/").file("//").finish());
}

TEST(TarReader, KnowsWhatEachTypeBecomes) {
    const auto kind = [](char type, const char* name = "f") {
        return members_of(TarBuilder().add({.name = name, .type = type}).finish()).at(0).kind;
    };
    for (const char type : "07"s + '\0') EXPECT_EQ(kind(type, "f/"), Kind::directory);
    for (const char type : "07SN?"s + '\0') EXPECT_EQ(kind(type), Kind::file);
    EXPECT_EQ(kind('S', "f/"), Kind::file);
    EXPECT_EQ(kind('?', "f/"), Kind::file);
    EXPECT_EQ(kind('D'), Kind::directory);
    EXPECT_EQ(kind('5'), Kind::directory);
    EXPECT_EQ(kind('6'), Kind::fifo);
}

TEST(TarReader, FindsInAMembersDataWhatGnuExtracts) {
    for (const char type : "0256DV"s) {
        const std::string archive =
            TarBuilder()
                .add({.name = "f", .type = type, .data = small_member(), .link = "l"})
                .finish();
        const TempDir dir;
        const Result gnu = run({.argv = {"tar", "-xvf-", "-C", dir.path()}, .input = archive});
        MemorySource source(archive);
        tarx::Input input(source);
        Transcript ours;
        ours.list(input, names_only, {}, [](auto&, auto& reader) { reader.note_extracted(); });
        EXPECT_EQ(ours.out, gnu.out) << type;
    }
}

TEST(TarReader, GoesOnWhateverTheCallerTookOrChanged) {
    const std::string archive = TarBuilder().file("a", "12345").file("b", "678").finish();
    MemorySource source(archive);
    tarx::Input input(source);
    Transcript ours;
    std::string taken;
    ours.list(input, names_only, {}, [&](tarx::Member& member, auto&) {
        taken += input.peek(3).substr(0, 3);
        input.skip(3);
        member = {};
    });
    EXPECT_EQ(ours.out + ours.err + taken, "a\nb\n123678");
}

TEST(TarReader, ACutNamesTheMember) {
    const std::string name(120, 'n');
    const auto expect_named = [](const TarEntry& entry, std::initializer_list<size_t> cuts) {
        const std::string member = TarBuilder().add(entry).bytes();
        for (const size_t cut : cuts) {
            const Result result = listed(small_member() + member.substr(0, cut));
            EXPECT_EQ(result.status, 2) << cut;
            EXPECT_EQ(result.err, entry.name + ": Unexpected EOF in archive\n") << cut;
        }
    };
    const std::string data(100'000, 'x');
    expect_named({.name = "f", .data = data}, {2, 104, 300, 511, 512, 513, 50'000, 100'600});
    expect_named({.name = name, .data = data}, {1024, 1100, 1536, 9000});
    expect_named({.name = name, .data = data, .format = TarFormat::ustar}, {800, 1024, 1100, 9000});
    expect_named({.name = "huge", .size = INT64_MAX}, {512});

    const std::string unnamed = raw_extension(name, 'L').substr(0, 512);
    EXPECT_EQ(listed(small_member() + unnamed),
              (Result{2, "z\n", "Unexpected EOF in archive (after z)\n"}));
}

TEST(TarReader, ABrokenStreamNamesTheMember) {
    const std::string archive = small_member();
    const auto complaint = [&](size_t size) {
        MemorySource source(std::string_view(archive).substr(0, size));
        source.breaks = true;
        tarx::Input input(source);
        Transcript ours;
        ours.list(input, names_only, {},
                  [](tarx::Member& member, auto&) { member.name = "other"; });
        return ours.err;
    };
    EXPECT_EQ(complaint(100), "broken\n");
    EXPECT_EQ(complaint(600), "z: broken\n");
    EXPECT_EQ(complaint(1024), "broken (after z)\n");
}

TEST(TarReader, TakesTheLastRecordAndNoMore) {
    for (const size_t blocks : {0, 16, 17, 18, 19, 20, 300}) {
        const std::string archive = TarBuilder().file("f", std::string(blocks * 512, 'x')).finish();
        const std::string more = archive + std::string(30'000, 'm');
        Transcript ours;

        MemorySource source(more);
        tarx::Input pipe(source);
        ours.list(pipe, names_only);
        EXPECT_EQ(source.rest.size(), 30'000) << blocks;

        const MemoryFile file(more);
        tarx::Input seekable(source, {}, file.from());
        ours.list(seekable, names_only);
        EXPECT_EQ(lseek(file.from().fd, 0, SEEK_CUR), archive.size()) << blocks;

        MemorySource stalled(archive);
        stalled.breaks = true;
        tarx::Input decoded(stalled);
        ours.list(decoded, names_only, {.decoded = true});
        EXPECT_EQ(ours.out + ours.err, "f\nf\nf\n");
    }
}

TEST(TarReader, RefusesAHugeHeaderBeforeReadingIt) {
    for (const char type : {'L', 'K', 'x', 'g'}) {
        EXPECT_EQ(listed(tar_header({.name = "h", .type = type, .size = 1L << 40})).err,
                  "Unexpected EOF in archive\n");
    }

    const std::string longest(tarx::name_limit.max, 'n');
    for (const TarFormat format : {TarFormat::gnu, TarFormat::ustar}) {
        const auto status = [&](const std::string& name) {
            return listed(TarBuilder().add({.name = name, .format = format}).finish()).status;
        };
        EXPECT_EQ(status(longest), 0);
        EXPECT_EQ(status(longest + "n"), 2);
    }
}

}  // namespace
}  // namespace ac::test
