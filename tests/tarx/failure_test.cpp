// Damaged archives, and a system that says no.
#include <fcntl.h>
#include <sys/syscall.h>

#include <csignal>

#include "tests/support/sandbox.h"
#include "tests/tarx/fixture.h"

namespace ac::test {
namespace {

using testing::HasSubstr;

class Failure : public TarxTest {
  protected:
    static void expect_failure(const Result& result, const std::string& words) {
        EXPECT_EQ(result.status, 2) << result;
        EXPECT_THAT(result.err, HasSubstr(words));
    }
};
IN_EVERY_MODE(Failure, false);

TEST_P(Failure, ACutMemberIsNamedAndTheEarlierOnesAreComplete) {
    for (const size_t size : {2000, 3'000'000}) {
        const std::string whole = TarBuilder()
                                      .directory("d/", 0750)
                                      .file("d/first", "1")
                                      .file("d/cut", noise(size))
                                      .bytes();
        for (const std::string seek : {"--seek", "--no-seek"}) {
            expect_failure(extract(whole.substr(0, whole.size() - 700), {seek}),
                           "d/cut: Unexpected EOF");
            EXPECT_THAT(manifest(dir / "out/d"),
                        testing::ElementsAre(testing::ContainsRegex("^. 40750 .* 1580702706"),
                                             testing::ContainsRegex("^./cut .* now"),
                                             testing::ContainsRegex("^./first .* 1580702706")));
        }
    }
}

TEST_P(Failure, ADamagedStreamNamesTheMember) {
    dir.file("a.tar", TarBuilder().file("victim", noise(300'000)).finish());
    for (const std::string program : {"gzip", "xz", "zstd"}) {
        expect_failure(shell(program + R"( -1c a.tar | head -c 200000 | "$@" -x)"), "victim: ");
        expect_failure(shell(program + R"( -1c a.tar | head -c -2 | "$@" -x)"), "not recoverable");
    }
}

TEST_P(Failure, AFailedWriteNamesTheMemberAndTheRestGoesOn) {
    for (const std::string seek : {"--seek", "--no-seek"}) {
        Command limited = command(
            {"-x", seek}, TarBuilder().file("big", noise(200'000)).file("small", seek).finish());
        limited.prepare = [] {
            signal(SIGXFSZ, SIG_IGN);
            set_limit(RLIMIT_FSIZE, 100'000);
        };
        expect_failure(run(limited), "big: Cannot write: File too large");
        EXPECT_EQ(read_file(dir / "small"), seek);
    }
}

TEST_P(Failure, AFailedCloseNamesTheMember) {
    // Under a filter the tool refuses the anycall mode; its program is the one that burst runs.
    Command ours = command({"-x", "--mode=" + (GetParam() == "anycall" ? "burst" : GetParam())},
                           TarBuilder().file("f").finish());
    // The loader closes only the first descriptor after the standard ones.
    ours.prepare = [] { deny_system_call(SYS_close, EDQUOT, 5); };
    expect_failure(run(ours), "f: Cannot close: Disk quota exceeded");
}

TEST_P(Failure, AFullStandardOutputIsAnError) {
    const std::string archive = TarBuilder().file("f", "text").finish();
    for (const auto& [option, words] :
         {std::pair("-xO", "f: Cannot write: No space"), std::pair("-xv", "stdout: write error")}) {
        Command full = command({option}, archive);
        full.prepare = [] { redirect(1, "/dev/full", O_WRONLY); };
        expect_failure(run(full), words);
    }
    EXPECT_EQ(read_file(dir / "f"), "text");
}

TEST_P(Failure, AnArchiveThatCannotBeReadIsNamed) {
    expect_failure(call({"-xf", "absent"}), "absent: Cannot open: No such file");
    expect_failure(call({"-xf", "."}), ".: Cannot read: Is a directory");
    expect_failure(call({"-x"}), "does not look like a tar archive");
}

TEST_P(Failure, NamesPastTheKernelsLimitAreRefusedOneByOne) {
    std::string deep;
    while (deep.size() < 5000) deep += "directory/";
    const Result result =
        extract(TarBuilder().file(deep + "f").symlink("l", deep).file("last", "x").finish());
    expect_failure(result, "f: Cannot open: File name too long");
    expect_failure(result, "l: Cannot create symlink");
    EXPECT_EQ(read_file(dir / "out/last"), "x");
}

TEST_P(Failure, AMemberPastALimitFailsAloneAndOnlyIfItIsWanted) {
    const std::string data = TarBuilder().file("decoy").bytes();
    const std::string long_name = "bad/" + std::string(300'000, 'n');
    const PaxRecords sparse = {{"GNU.sparse.major", "1"}, {"GNU.sparse.realsize", "1000000000"}};
    // Its true name and size come after the limit.
    const PaxRecords large = {
        {"SCHILY.xattr.user.a", std::string(5 << 20, 'v')}, {"path", "bad"}, {"size", "512"}};
    const std::vector<std::pair<TarEntry, std::string>> cases = {
        {{.name = long_name, .data = data}, "nnn...: Name exceeds"},
        {{.name = long_name, .data = data, .format = TarFormat::ustar}, "nnn...: Name exceeds"},
        {{.name = "bad", .type = '2', .link = long_name}, "bad: Name exceeds"},
        {{.name = "short", .data = data, .size = 0, .pax = large}, "bad: Extended header exceeds"},
        {{.name = "bad", .data = data, .pax = PaxRecords(16'385, {"SCHILY.xattr.user.a", ""})},
         "bad: Extended header exceeds"},
        {{.name = "bad", .data = "1048577\n" + std::string(504, '\0') + data, .pax = sparse},
         "bad: Sparse map exceeds"},
        {{.name = "bad", .data = data, .pax = {{"GNU.sparse.numblocks", "1048577"}, sparse[1]}},
         "bad: Sparse map exceeds"}};
    for (const auto& [entry, words] : cases) {
        SCOPED_TRACE(words);
        const std::string archive = TarBuilder().add(entry).file("after", words).finish();
        for (const Strings& options : {Strings{"-v"}, Strings{"-v", "--no-seek", "bad", "after"}}) {
            const Result result = extract(archive, options);
            expect_failure(result, words);
            EXPECT_EQ(result.out, "after\n");
            EXPECT_EQ(read_file(dir / "out/after"), words);
        }
        EXPECT_EQ(extract(archive, {"-v", "--exclude=bad"}), Result(0, "after\n"));
    }
}

// `tar -g --posix` lists each directory in its header.
TEST_P(Failure, HeadersMayBeLongWithWhatWeHaveNoUseFor) {
    const std::string filler(5 << 20, 'n');
    EXPECT_TRUE(same_as_gnu(
        {.archive =
             TarBuilder()
                 .global({{"comment", filler}, {"mtime", "77"}})
                 .add({.name = "d", .type = '5', .pax = {{"GNU.dumpdir", filler}, {"path", "e"}}})
                 .file("e/f")
                 .finish()}));
    const Result result = extract(TarBuilder().global({{"uname", filler}}).file("f", "x").finish());
    expect_failure(result, "Global header exceeds");
    EXPECT_EQ(read_file(dir / "out/f"), "x");
}

TEST_P(Failure, FewDescriptorsMeanFewerThreads) {
    TarBuilder archive;
    for (int one = 0; one < 3000; one++)
        archive.file(std::to_string(one % 7) + "/" + std::to_string(one));
    Command starved = command({"-x", "--threads=16"}, archive.finish());
    starved.prepare = [] { set_limit(RLIMIT_NOFILE, 14); };
    EXPECT_EQ(run(starved), Result());
    EXPECT_EQ(manifest(dir.path()).size(), 3008);
}

}  // namespace
}  // namespace ac::test
