// --json, --dir-size and --stats, and how much work a listing takes.
#include <sys/stat.h>

#include "tests/lsx/fixture.h"
#include "tests/support/tmpfs.h"

namespace ac::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::MatchesRegex;

class LsxOwnOptions : public LsxTest {
  protected:
    // One of the counts that --stats prints.
    static uint64_t count(const Result& result, const std::string& key) {
        return std::stoull(result.err.substr(result.err.find(key + "=") + key.size() + 1));
    }
};

TEST_P(LsxOwnOptions, JsonHasOneObjectAFileAndNoHeadings) {
    dir.file("d/sub/f", "abc", 0640);
    dir.symlink("d/link", "a\"b");
    const Result result = call({"--json", "-R", "d"});
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(
        result.out,
        MatchesRegex(R"(\{"path":"d/link","name":"link","type":"symlink",.*"target":"a\\"b"\}.)"
                     R"(\{"path":"d/sub","name":"sub","type":"directory",[^{]*)"
                     R"(\{"path":"d/sub/f","name":"f","type":"file","mode":"0640","size":3,)"
                     R"([^{]*"time":[0-9]+,"time_ns":[0-9]+\}.)"));
}

TEST_P(LsxOwnOptions, JsonLeavesOutWhatItCannotRead) {
    dir.symlink("gone", "nowhere");
    EXPECT_EQ(call({"--json", "-LU"}),
              (Result{1,
                      R"({"path":"./gone","name":"gone","type":"symlink"})"
                      "\n",
                      "lsx: cannot access 'gone': No such file or directory\n"}));
}

TEST_P(LsxOwnOptions, DirSizeShowsAndSortsByTotals) {
    dir.file("large/deep/.a", std::string(9000, 'x'));
    dir.file("large/b", std::string(1000, 'x'));
    dir.hard_link("large/again", "large/b");
    dir.hard_link("small/shared", "large/b");
    dir.symlink("small/link", "../large");
    dir.file("file", std::string(5000, 'x'));
    EXPECT_EQ(call({"--dir-size", "-S"}), (Result{0, "large\nfile\nsmall\n", ""}));
    EXPECT_THAT(call({"--dir-size", "-go", "--time-style=+"}).out,
                ContainsRegex(" 5000  file\n[^\n]* 10000  large\n[^\n]* 1008  small\n"));
    EXPECT_THAT(call({"--dir-size", "--json", "-d", "large"}).out, HasSubstr(R"("size":10000,)"));
    EXPECT_THAT(call({"--dir-size", "-lR"}).out, ContainsRegex(" 9000 [^\n]* deep\n"));

    const std::string by_du = run({.argv = {"du", "-s", "large"}, .directory = dir.path()}).out;
    EXPECT_EQ(call({"--dir-size", "-sd", "large"}).out,
              std::to_string(std::stoi(by_du)) + " large\n");
}

TEST_P(LsxOwnOptions, DirSizeOnDiskCountsNoHoles) {
    dir.hole("sparse/image", 1 << 30);
    dir.hole("hole", 1 << 20);
    dir.file("full/data", std::string(1 << 16, 'x'));
    EXPECT_EQ(call({"--dir-size=apparent", "-S"}).out, "sparse\nhole\nfull\n");
    EXPECT_EQ(call({"--dir-size=disk", "-S"}).out, "full\nhole\nsparse\n");
    EXPECT_THAT(call({"--dir-size=disk", "-go", "--time-style=+"}).out,
                ContainsRegex(" 65536  full\n[^\n]* 0  hole\n[^\n]* 0  sparse\n"));
    EXPECT_THAT(call({"--dir-size=disk", "--json", "hole"}).out, HasSubstr(R"("size":0,)"));
    EXPECT_THAT(call({"--dir-size=true"}).err, HasSubstr("invalid argument 'true'"));
}

TEST_P(LsxOwnOptions, DirSizeCanStayOnOneFileSystem) {
    REQUIRE_FUSE();
    const Tmpfs beside(dir / "m"), below(dir / "d/m");
    dir.file("m/f", std::string(500, 'x'));
    dir.file("d/m/f", std::string(70, 'x'));
    dir.file("d/f", "abc");
    const Strings sizes = {"--dir-size", "-go", "--time-style=+"};
    EXPECT_THAT(call(sizes).out, ContainsRegex(" 73  d\n[^\n]* 500  m\n"));
    EXPECT_THAT(call(sizes + Strings{"--one-file-system"}).out,
                ContainsRegex(" 3  d\n[^\n]* 0  m\n"));
    EXPECT_THAT(call(sizes + Strings{"--one-file-system", "-d", "d", "m"}).out,
                ContainsRegex(" 3  d\n[^\n]* 500  m\n"));
    EXPECT_THAT(call({"--one-file-system"}).err, HasSubstr("--one-file-system needs --dir-size"));
}

TEST_P(LsxOwnOptions, DirSizeStopsAtTheLargestNumber) {
    const TempDir memory(memory_directory());
    for (const char* name : {"a", "b", "c"}) memory.hole(name, INT64_MAX);
    EXPECT_THAT(call({"--dir-size", "-ld", memory.path()}).out,
                HasSubstr(" 18446744073709551615 "));
}

TEST_P(LsxOwnOptions, DirSizeSaysWhatItCouldNotCount) {
    dir.file("d/f", "abc");
    dir.directory("d/locked", 0);
    Command listing = command({"--dir-size", "-god", "--time-style=+", "d"});
    listing.unprivileged = true;
    const Result result = run(listing);
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.out, testing::EndsWith(" 3  d\n"));
    EXPECT_EQ(result.err, "lsx: cannot read directory 'd/locked': Permission denied\n");
}

TEST_P(LsxOwnOptions, OursTakeNoAbbreviationFromGnu) {
    EXPECT_EQ(call({"--direc", "--dir-size"}), (Result{0, ".\n", ""}));
    EXPECT_THAT(call({"--js"}).err, HasSubstr("unrecognized option '--js'"));
}

TEST_P(LsxOwnOptions, OnlyTheFormatsThatNeedAStatusAskForOne) {
    fill("d", 100);
    for (const char* option : {"-1", "-p", "--file-type", "-R", "-v"}) {
        EXPECT_LT(count(call({"--stats", option, "d"}), "kernel_calls"), 20) << option;
    }
    EXPECT_GT(count(call({"--stats", "-F", "d"}), "kernel_calls"), 100);
}

TEST_P(LsxOwnOptions, AutoLooksForTheModuleOnlyOnceThereIsWork) {
    fill("small", 40);
    fill("big", 2000);
    EXPECT_THAT(call({"--mode=auto", "--stats", "-l", "small"}).err,
                HasSubstr("mode=burst (auto: too little work"));
    const Result big = call({"--mode=auto", "--stats", "-l", "big"});
    EXPECT_THAT(big.err, testing::Not(HasSubstr("too little work")));
    if (GetParam() == "anycall") {
        EXPECT_THAT(big.err, HasSubstr("mode=anycall"));
    }
    EXPECT_TRUE(big.out == call({"-l", "big"}).out);
}

IN_EVERY_MODE(LsxOwnOptions, false);

// strace is in the VM for certain, and the counts that matter are those with the module.
class LsxTraced : public LsxTest {
  protected:
    std::string trace(const Strings& arguments) const {
        const TempDir scratch;
        Command traced = command(arguments);
        traced.argv = Strings{"strace", "-f", "-o", scratch / "trace"} + traced.argv;
        const Result result = run(traced);
        EXPECT_EQ(result.status, 0) << result.err;
        return read_file(scratch / "trace");
    }
};

TEST_P(LsxTraced, FiveThousandFilesTakeFewSystemCalls) {
    for (int n = 0; n < 50; n++) fill(std::to_string(n), 100);
    const std::string calls = trace({"-lR", "--threads=1"});
    EXPECT_THAT(calls, HasSubstr("/dev/anycall"));
    EXPECT_LE(std::ranges::count(calls, '\n'), 500);
    std::cout << std::ranges::count(calls, '\n') << " system calls\n";
}

TEST_P(LsxTraced, ASmallListingStartsNoThreadAndPinsNothing) {
    fill("d", 40);
    const std::string calls = trace({"-l", "--mode=auto", "--threads=4", "d"});
    EXPECT_THAT(calls, HasSubstr("getdents64"));
    EXPECT_THAT(calls, testing::Not(ContainsRegex("clone|/dev/anycall")));
}

INSTANTIATE_TEST_SUITE_P(Modes, LsxTraced,
                         testing::ValuesIn(anycall_is_under_test() ? Strings{"anycall"}
                                                                   : Strings{}));
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(LsxTraced);

}  // namespace
}  // namespace ac::test
