// GNU du 9.11's answers as literal values, which hold where it is not installed to compare with.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>

#include "tests/du/fixture.h"
#include "tests/support/sandbox.h"
#include "tests/support/terminal.h"

namespace ac::test {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;
using testing::StartsWith;

class Behaviour : public DuTest {
  protected:
    Behaviour() {
        sized("a/one", 1000);
        sized("a/sub/two", 200);
        sized("b/three", 30);
        dir.hard_link("b/again", "a/one");
        dir.symlink("link", "a");
    }
};
IN_EVERY_MODE(Behaviour, false);

// Coreutils 9.1 adds the directories' own sizes.
TEST_P(Behaviour, ApparentSizeCountsOnlyFilesAndLinks) {
    dir.fifo("a/fifo");
    EXPECT_EQ(call({"-b", "a", "link"}), (Result{0, "200\ta/sub\n1200\ta\n1\tlink\n", ""}));
    EXPECT_EQ(call({"-AS", "-B100", "a//"}).out, "2\ta/sub\n10\ta/\n");
}

TEST_P(Behaviour, TheFirstOperandIsChargedForWhatIsShared) {
    EXPECT_EQ(call({"-bsc", "a", "b"}).out, "1200\ta\n30\tb\n1230\ttotal\n");
    EXPECT_EQ(call({"-bsc", "b", "a"}).out, "1030\tb\n200\ta\n1230\ttotal\n");
    EXPECT_EQ(call({"-bs", "a/sub/two", "a", "a/sub", "a"}).out, "200\ta/sub/two\n1000\ta\n");
    EXPECT_EQ(call({"-bslc", "a", "b", "a/sub"}).out,
              "1200\ta\n1030\tb\n200\ta/sub\n2430\ttotal\n");
    EXPECT_EQ(call({"-bs"}).out, "1231\t.\n");
}

TEST_P(Behaviour, LinksAreFollowedOnlyWhenAsked) {
    dir.symlink("a/sub/up", "..");
    dir.symlink("a/dangling", "nowhere");
    EXPECT_EQ(call({"-bsD", "link"}).out, "1209\tlink\n");
    EXPECT_EQ(call({"-bsLP", "link"}).out, "1\tlink\n");
    for (const char* flags : {"-bsL", "-bsLl"}) {
        EXPECT_EQ(call({flags, "link"}),
                  (Result{1, "1200\tlink\n", "du-ac: cannot access 'link/dangling'\n"}));
    }
}

TEST_P(Behaviour, ExcludesPrune) {
    dir.directory("a/shut", 0);
    dir.file("patterns", "sh?t\r\n\na/sub\n");
    Command as_user = command({"-ba", "-X", "patterns", "a", "b", "--exclude=b"});
    as_user.unprivileged = true;
    EXPECT_EQ(run(as_user), (Result{0, "1000\ta/one\n1000\ta\n", ""}));
}

TEST_P(Behaviour, ThresholdsAndDepthHideLinesButNotBytes) {
    EXPECT_EQ(call({"-ba", "-t1000", "a"}).out, "1000\ta/one\n1200\ta\n");
    EXPECT_EQ(call({"-bc", "-t-200", "a"}).out, "200\ta/sub\n1200\ttotal\n");
    EXPECT_EQ(call({"--inodes", "-0", "-d0", "a"}).out, "4\ta\0"s);
}

TEST_P(Behaviour, TimeIsTheLatestUnderADirectory) {
    for (const auto& [name, seconds] : std::vector<std::pair<std::string, time_t>>{
             {"a/sub/two", 86400}, {"a/sub", -5}, {"a/one", 60}, {"a", 0}}) {
        const std::array<timespec, 2> times = {{{7, 0}, {seconds, 5}}};
        utimensat(AT_FDCWD, (dir / name).c_str(), times.data(), 0);
    }
    EXPECT_EQ(call({"-bs", "--time", "a"}).out, "1200\t1970-01-02 00:00\ta\n");
    EXPECT_EQ(call({"-bsS", "--time", "--time-style=+%s.%N", "a"}).out, "1000\t60.000000005\ta\n");
    EXPECT_EQ(call({"-b", "--time=use", "--time-style=+%s", "a/one"}).out, "1000\t7\ta/one\n");
}

TEST_P(Behaviour, AListIsMeasuredAsItArrives) {
    Dialogue talk(command({"-bsc", "--files0-from=-"}));
    talk.send("a\0"s);
    EXPECT_EQ(talk.receive(7), "1200\ta\n");
    talk.send("\0-\0b"s);
    EXPECT_EQ(talk.end(),
              (Result{1,
                      "du-ac: -:2: invalid zero-length file name\n"
                      "du-ac: when reading file names from standard input, no file name of '-' "
                      "allowed\n30\tb\n1230\ttotal\n",
                      ""}));
}

TEST_P(Behaviour, WhatCannotBeReadIsReportedAndTheRestIsCounted) {
    dir.directory("a/sub", 0444);
    dir.directory("b", 0111);
    Command as_user = command({"-bc", "gone", "a", "b"});
    as_user.unprivileged = true;
    EXPECT_EQ(run(as_user), (Result{1, "0\ta/sub\n1000\ta\n0\tb\n1000\ttotal\n",
                                    "du-ac: cannot access 'gone': No such file or directory\n"
                                    "du-ac: cannot access 'a/sub/two': Permission denied\n"
                                    "du-ac: cannot read directory 'b': Permission denied\n"}));
}

TEST_P(Behaviour, AFullDiskIsAnError) {
    Command full = command({});
    full.prepare = [] { redirect(STDOUT_FILENO, "/dev/full", O_WRONLY); };
    EXPECT_EQ(run(full), (Result{1, "", "du-ac: write error: No space left on device\n"}));
}

TEST_P(Behaviour, StatsCountEveryEntry) {
    const std::string mode = GetParam() == "auto" ? "" : GetParam();
    const Result result = call({"-s", "--stats"});
    EXPECT_THAT(result.err, StartsWith("du-ac: mode=" + mode));
    EXPECT_THAT(result.err, HasSubstr(") items=9 transitions="));
}

TEST(DuModes, UringIsAnErrorAsAnOptionAndMeansAutoAsAVariable) {
    const Strings du = {tool("du-ac"), "--inodes", "/dev/null"};
    EXPECT_THAT(run({.argv = du + Strings{"--mode=uring"}}).err,
                HasSubstr("only magicgrep has it"));
    EXPECT_EQ(run({.argv = du, .environment = {"ANYCALL_MODE=uring"}}),
              (Result{0, "1\t/dev/null\n", ""}));
}

}  // namespace
}  // namespace ac::test
