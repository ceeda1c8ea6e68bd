#include <gmock/gmock.h>

#include "tests/support/command.h"
#include "tests/support/temp_dir.h"

namespace ac::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class Advise : public testing::Test {
  protected:
    Advise() {
        dir.directory("out", 0777);
        for (int file = 0; file < 300; file++) dir.file("tree/" + std::to_string(file), "text");
    }
    Result advise(const Strings& words) const {
        return run({.argv = Strings{tool("anycall"), "advise"} + words,
                    .input = "typed",
                    .directory = dir.path(),
                    .unprivileged = true});
    }

    const TempDir dir;
};

TEST_F(Advise, FindsTheLoopsThatOurToolsMovedIntoTheKernel) {
    const std::string hottest = "loop\n +(29|30)[0-9] +[0-9]+ +[0-9]+% +[0-9.]+  ";
    EXPECT_THAT(advise({"--", "du", "-s", "tree"}).err, ContainsRegex(hottest + "newfstatat\n"));
    EXPECT_THAT(advise({"--", "ls", "-l", "tree"}).err, ContainsRegex(hottest + "[^\n]*statx"));
    const Result result = advise({"--", "sh", "-c", "tar -cf out/a tree; tar -xf out/a -C out"});
    EXPECT_THAT(result.err, HasSubstr("  openat write utimensat close\n"));
    EXPECT_EQ(read_file(dir / "out/tree/299"), "text");
}

TEST_F(Advise, CountsEachEdgeOfTheGraph) {
    const Result result = advise({"--graph=out/graph", "-o", "out/report", "--", "dd",
                                  "if=/dev/zero", "of=/dev/null", "count=1000", "status=none"});
    EXPECT_EQ(result, Result());
    EXPECT_THAT(read_file(dir / "out/graph"), HasSubstr(R"("read" -> "write" [label=1000,)"));
    EXPECT_THAT(read_file(dir / "out/graph"), HasSubstr(R"("write" -> "read" [label=999,)"));
    EXPECT_THAT(read_file(dir / "out/report"),
                ContainsRegex(" 999 +1998 +[0-9]+% +[0-9.]+  read write\n"));
}

TEST_F(Advise, NamesTheCallsThatTheKitLacks) {
    const auto advice_on = [&](const std::string& body) {
        return advise({"--", "perl", "-e", "for (1 .. 500) { " + body + " }"}).err;
    };
    EXPECT_THAT(advice_on("getppid; stat 'tree'; umask 0"),
                testing::AllOf(HasSubstr(" (the kit lacks getppid, umask)\n"),
                               HasSubstr("First move the calls that the kit lacks")));
    EXPECT_THAT(advice_on("mkdir 'out/a'; rename 'out/a', 'out/b'; rmdir 'out/b'"),
                testing::AllOf(HasSubstr("mkdir"),
                               testing::Not(ContainsRegex("lacks (mkdir|rename|rmdir)")),
                               HasSubstr("Next, put ANYCALL_REGION"), HasSubstr("anycall-cc"),
                               HasSubstr("docs/regions.md")));
}

TEST_F(Advise, LeavesTheCommandItsStreamsAndStatus) {
    const Result result = advise({"--", "sh", "-c", "read -r word; echo $word; exit 7"});
    EXPECT_EQ(result.status, 7);
    EXPECT_EQ(result.out, "typed\n");
    EXPECT_THAT(result.err, HasSubstr("would not help"));
}

TEST_F(Advise, SaysWhatIsMissing) {
    const Result absent = advise({"--", "no-such-command"});
    EXPECT_EQ(absent.status, 1);
    EXPECT_THAT(absent.err, HasSubstr("no-such-command"));
    EXPECT_THAT(
        run({.argv = {tool("anycall"), "advise", "/bin/true"}, .environment = {"PATH=/none"}}).err,
        HasSubstr("cannot run 'strace'"));
    EXPECT_THAT(advise({"--graph=none/g", "touch", "out/ran"}).err, HasSubstr("cannot create"));
    EXPECT_NE(access((dir / "out/ran").c_str(), F_OK), 0);
}

}  // namespace
}  // namespace ac::test
