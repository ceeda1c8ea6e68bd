// --top: folded rows, --files, and the comparison with df.
#include <fcntl.h>
#include <sys/mman.h>

#include "common/io/descriptors.h"
#include "tests/du/fixture.h"
#include "tests/support/terminal.h"
#include "tests/support/tmpfs.h"

namespace ac::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

class Top : public DuTest {
  protected:
    Top() {
        sized("t/a/b/c/one", 3000);
        sized("t/a/b/c/two", 2700);
        sized("t/a/b/little", 300);
        sized("t/x/p", 2000);
        sized("t/x/q", 1900);
        sized("t/z", 100);
    }
};
IN_EVERY_MODE(Top, false);

TEST_P(Top, FoldsChainsAndGivesTheirRowsToOthers) {
    EXPECT_EQ(run(narrow({"--top=4", "-b", "t"})).out,
              "10000 100.0% ########## t/\n"
              " 5700  57.0% ######.... |- a/b/c/\n"
              " 3000  30.0% ###....... |  |- one\n"
              " 2700  27.0% ###....... |  `- two\n"
              " 3900  39.0% ####...... `- x/\n");
}

TEST_P(Top, UnfoldsADirectoryFromWhichTwoRowsHang) {
    EXPECT_EQ(run(narrow({"--top", "-b", "t/a"})).out,
              "6000 100.0% ########## t/a/\n"
              "6000 100.0% ########## `- b/\n"
              "5700  95.0% ##########    |- c/\n"
              "3000  50.0% #####.....    |  |- one\n"
              "2700  45.0% #####.....    |  `- two\n"
              " 300   5.0% #.........    `- little\n");
}

TEST_P(Top, FoldsOnlyChildrenWhateverTheirShare) {
    sized("u/a/b/f", 1);
    sized("u/a/b/g", 1);
    EXPECT_EQ(run(narrow({"--top=1", "--inodes", "u"})).out,
              "5 100.0% ########## u/\n"
              "3  60.0% ######.... `- a/b/\n");
}

TEST_P(Top, JsonIsNotFolded) {
    EXPECT_THAT(call({"--top=1", "--json", "-b", "t"}).out,
                EndsWith(R"({"path":"t/a","depth":1,"type":"directory","size":6000,"inodes":6})"
                         "\n"));
}

TEST_P(Top, FilesRanksOnlyFilesAndKeepsTheEndsOfLongPaths) {
    sized("t/a/long directory/d/e/film", 10'000);
    const Result expected = {0,
                             "20000 100.0% ########## t/\n"
                             "10000  50.0% #####..... |- .../d/e/film\n"
                             " 3000  15.0% ##........ |- a/b/c/one\n"
                             " 2700  13.5% #......... `- a/b/c/two\n",
                             ""};
    EXPECT_EQ(run(narrow({"--top=3", "-b", "--files", "t"})), expected);
    EXPECT_EQ(run(narrow({"--files", "-b", "t", "--top=3"})), expected);
    EXPECT_EQ(run(narrow({"--top=2", "-b", "--files", "t/z", "t/x"})).out,
              "4000 100.0% ########## total\n"
              "2000  50.0% #####..... |- t/x/p\n"
              "1900  47.5% #####..... `- t/x/q\n");
}

TEST_P(Top, FilesStaysGnusAbbreviationWhereItNamesAList) {
    REQUIRE_REFERENCE("du");
    const std::string list("t/x\0", 4);
    dir.file("list", list);
    for (const Strings& arguments :
         {Strings{"--files=list"}, {"--files", "list", "-a"}, {"--files"}, {"--files", "t"}}) {
        EXPECT_TRUE(same_as_gnu(command(arguments)));
    }
    const Result expected = call({"--top", "--files0-from=list"});
    EXPECT_THAT(expected.out, HasSubstr("t/x/\n"));
    EXPECT_EQ(call({"--top", "--files=list"}), expected);
    EXPECT_EQ(call({"--top", "--files", "list"}), expected);
    EXPECT_EQ(call({"--files", "-", "--top"}, list), expected);
}

class TopOnAMountPoint : public DuTest {
  protected:
    void SetUp() override { REQUIRE_FUSE(); }

    UniqueFd open_and_delete(const std::string& name, size_t bytes) const {
        sized(name, bytes);
        UniqueFd fd(open((dir / name).c_str(), O_RDONLY | O_CLOEXEC));
        unlink((dir / name).c_str());
        return fd;
    }
};
IN_EVERY_MODE(TopOnAMountPoint, false);

TEST_P(TopOnAMountPoint, SaysWhatTheScanDidNotFind) {
    const Tmpfs outer(dir / "m");
    sized("m/d/f", 64 << 10);
    EXPECT_THAT(call({"--top", "m"}).out,
                EndsWith("\ndf counts 64K as used on 'm'; the scan found it all.\n"));
    sized("m/covered/f", 128 << 10);
    const Tmpfs inner(dir / "m/covered");
    sized("m/covered/elsewhere", 1 << 20);
    for (const char* option : {"-x", "-A", "-s"}) {
        EXPECT_THAT(call({"--top", option, "m"}).out,
                    EndsWith("\ndf counts 192K as used on 'm'; the scan did not find 128K.\n"));
    }
    EXPECT_THAT(call({"--top", "--inodes", "m/."}).out,
                EndsWith("\ndf counts 5 inodes as used on 'm/.'; the scan did not find 2.\n"));
    EXPECT_THAT(call({"--top", "m/d"}).out, Not(HasSubstr("df counts")));
    EXPECT_THAT(call({"--top", "--json", "m"}).out, Not(HasSubstr("df counts")));
}

TEST_P(TopOnAMountPoint, NamesEachDeletedFileOnceWithItsProcess) {
    const Tmpfs mounted(dir / "m");
    const UniqueFd log = open_and_delete("m/big\033.log", 256 << 10);
    const UniqueFd again(fcntl(log.get(), F_DUPFD_CLOEXEC, 0));
    const UniqueFd elsewhere = open_and_delete("other", 512 << 10);
    constexpr size_t mapped_size = 64 << 10;
    void* mapped = mmap(nullptr, mapped_size, PROT_READ, MAP_SHARED,
                        open_and_delete("m/mapped", mapped_size).get(), 0);
    sized("m/linked", 64 << 10);
    dir.hard_link("m/kept", "m/linked");
    const UniqueFd still_named = open_and_delete("m/linked", 64 << 10);

    const std::string process = "  (process " + std::to_string(getpid()) + ", du_test)\n";
    EXPECT_THAT(
        call({"--top", "m"}).out,
        EndsWith("df counts 384K as used on 'm'; the scan did not find 320K.\n"
                 "Deleted files that are still open hold 320K:\n"
                 "  256K  '" +
                 dir / "m/big'$'\\033''.log'" + process + "   64K  " + dir / "m/mapped" + process));
    munmap(mapped, mapped_size);

    EXPECT_EQ(std::ranges::count(Terminal(200, 6).run(command({"--top", "m"})).out, '\n'), 5);
    Command stranger = command({"--top", "m"});
    stranger.unprivileged = true;
    EXPECT_THAT(run(stranger).out, EndsWith("256K.\nOnly root can see the deleted files that other "
                                            "users have open.\n"));
}

}  // namespace
}  // namespace ac::test
