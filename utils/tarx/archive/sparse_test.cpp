#include "utils/tarx/archive/gnu_testing.h"

namespace ac::test {
namespace {

using Map = std::vector<std::pair<int64_t, int64_t>>;

// The first member's content, as extraction would write it.
std::string expanded(const std::string& archive) {
    MemorySource source(archive, 700);
    tarx::Input input(source);
    Transcript messages;
    tarx::Reader reader(input, {}, messages);
    const tarx::Member& member = *reader.next();
    EXPECT_TRUE(member.sparse);
    std::string content;
    for (const auto& [offset, size] : member.extents) {
        content.resize(std::max(content.size(), offset + size));
        content.replace(offset, size, input.peek(size).substr(0, size));
        input.skip(tarx::round_up(size));
    }
    content.resize(member.size);
    return content;
}

void expect_sparse_as_gnu(const TarEntry& entry) {
    const std::string archive = TarBuilder().add(entry).file("next").finish();
    expect_as_gnu(archive);
    const TempDir dir;
    run({.argv = {"tar", "-xf-", "-C", dir.path()}, .input = archive});
    EXPECT_EQ(expanded(archive), read_file(dir / "f"));
}

std::string two_blocks() { return std::string(512, 'a') + std::string(512, 'b'); }

std::string map_fields(const Map& map) {
    std::string fields;
    for (const auto& [offset, size] : map) fields += tar_number(offset) + tar_number(size);
    return fields;
}

TarEntry old_sparse(const Map& map) {
    return {.name = "f",
            .type = 'S',
            .data = two_blocks(),
            .patches = {{tar_offset::sparse_map, map_fields(map)},
                        {tar_offset::sparse_size, tar_number(2000)}}};
}

TarEntry sparse_1_0(std::string lines) {
    lines.resize(tarx::round_up(lines.size()));
    return {.name = "GNUSparseFile.0/f",
            .data = lines + two_blocks(),
            .pax = {{"GNU.sparse.major", "1"},
                    {"GNU.sparse.minor", "0"},
                    {"GNU.sparse.name", "f"},
                    {"GNU.sparse.realsize", "2000"}}};
}

TEST(TarSparse, ReadsEveryFormThatGnuWrites) {
    const TempDir dir;
    std::string content(150 * 1024, '\0');
    for (size_t at = 1024; at < content.size() - 2048; at += 1024) content[at] = 'x';
    dir.file("f", content);
    // GNU tar looks for holes only in a file that has some.
    content.resize(1024 * 1024);
    ASSERT_EQ(truncate((dir / "f").c_str(), static_cast<off_t>(content.size())), 0);
    for (const Strings& form : std::vector<Strings>{{"-Hgnu"},
                                                    {"-Hpax", "--sparse-version=0.0"},
                                                    {"-Hpax", "--sparse-version=0.1"},
                                                    {"-Hpax", "--sparse-version=1.0"}}) {
        const Strings create{"tar", "-cSf-", "--hole-detection=raw", "f"};
        const std::string archive = run({.argv = create + form, .directory = dir.path()}).out;
        expect_as_gnu(archive);
        EXPECT_TRUE(expanded(archive) == content) << form.back();
        EXPECT_EQ(listed(archive.substr(0, form.size() == 1 ? 1100 : 1700)).status, 2);
    }
}

TEST(TarSparse, TakesOddMapsInTheHeaderAsGnuDoes) {
    for (const Map& map : std::vector<Map>{{},
                                           {{0, 3}, {1000, 3}},
                                           {{0, 3}, {1000, 3}, {2000, 0}},
                                           {{1000, 512}, {900, 512}},
                                           {{0, 512}, {1000, 512}, {100, 0}},
                                           {{0, 512}},
                                           {{0, 3}, {1999, 3}},
                                           {{-1, 3}}}) {
        expect_sparse_as_gnu(old_sparse(map));
    }
}

TEST(TarSparse, ReadsStarsMap) {
    expect_sparse_as_gnu({.name = "f",
                          .type = 'S',
                          .data = two_blocks(),
                          .format = TarFormat::ustar,
                          .patches = {{356, map_fields({{0, 3}, {1000, 3}})},
                                      {452, tar_number(2000)},
                                      {476, "00000000001 00000000002 "}}});
}

TEST(TarSparse, TakesOddMapsInRecordsAsGnuDoes) {
    const auto with = [](PaxRecords records) {
        records.insert(records.begin(),
                       {{"GNU.sparse.size", "2000"}, {"GNU.sparse.numblocks", "2"}});
        expect_sparse_as_gnu({.name = "f", .data = two_blocks(), .pax = records});
    };
    for (const char* map : {"0,3,3000,3", "0,3,9,3,20,3", "0,3,9", "0,3;9", "0,3,x", "0,3,"}) {
        with({{"GNU.sparse.map", map}});
    }
    const std::pair<std::string, std::string> offset{"GNU.sparse.offset", "1000"},
        size{"GNU.sparse.numbytes", "3"};
    with({offset, size, size, offset, size});
}

TEST(TarSparse, TakesOddMapsInTheDataAsGnuDoes) {
    for (const char* lines : {"0\n", "2\n0\n3\n3000\n3\n", "2\n0\nx\n", "1\n-1\n3\n"}) {
        expect_sparse_as_gnu(sparse_1_0(lines));
    }
    EXPECT_EQ(listed(TarBuilder().add(sparse_1_0("2\n0\n3\n")).file("next").finish()),
              (Result{2, "f\nnext\n", "f: malformed sparse archive member\n"}));
}

// GNU tar would fill the file with the members that follow.
TEST(TarSparse, RejectsAMapWithMoreDataThanIsStored) {
    for (const TarEntry& entry : {old_sparse({{0, 1}, {600, 513}}), sparse_1_0("1\n0\n1025\n"),
                                  sparse_1_0("1\n9223372036854775807\n1\n")}) {
        EXPECT_EQ(listed(TarBuilder().add(entry).file("next").finish()),
                  (Result{2, "f\nnext\n", "f: invalid sparse archive member\n"}));
    }
}

TEST(TarSparse, RefusesAHugeMapBeforeReadingIt) {
    for (const TarEntry& entry :
         {sparse_1_0("1048577\n"), {.name = "f", .pax = {{"GNU.sparse.numblocks", "1048577"}}}}) {
        EXPECT_EQ(listed(TarBuilder().add(entry).finish()),
                  (Result{2, "", "f: Sparse map exceeds the limit of 1048576 extents\n"}));
    }
}

}  // namespace
}  // namespace ac::test
