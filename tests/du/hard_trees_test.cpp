// Trees that are very deep, very wide, or change under the walk.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

#include "tests/du/fixture.h"
#include "tests/support/random_tree.h"
#include "tests/support/sandbox.h"
#include "tests/support/terminal.h"

namespace ac::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

class HardTrees : public DuTest {
  protected:
    Command with_twenty_descriptors(const Strings& arguments) const {
        Command limited = command(arguments);
        limited.prepare = [] { set_limit(RLIMIT_NOFILE, 20); };
        return limited;
    }

    // Directories side by side, whose lines fill a pipe many times over.
    void make_rows(const std::string& parent, int count) const {
        for (int n = 0; n < count; n++)
            sized(parent + "/" + std::to_string(n) + std::string(200, 'd') + "/f", 1);
    }
};
IN_EVERY_MODE(HardTrees, false);

TEST_P(HardTrees, ASumPastSixtyFourBitsIsInfinity) {
    const TempDir memory(memory_directory());
    for (const char* name : {"over/a", "over/b", "over/c", "under/a", "under/b"}) {
        memory.hole(name, INT64_MAX);
    }
    Command sizes = command({"-sbc", "over", "under"});
    sizes.directory = memory.path();
    EXPECT_EQ(run(sizes).out, "Infinity\tover\n18446744073709551614\tunder\nInfinity\ttotal\n");
    sizes.argv = {sizes.argv[0], "-sh", "--apparent-size", "over"};
    EXPECT_EQ(run(sizes).out, "Infinity\tover\n");
}

// A side directory at each level needs the level's descriptor again on the way back up.
TEST_P(HardTrees, ADeepCombNeedsFewDescriptors) {
    const size_t levels = emulated() ? 1000 : 4000;
    size_t level = 0;
    make_deep_tree(dir, "comb", "d", levels,
                   [&](int fd) { mkdirat(fd, std::to_string(level++).c_str(), 0755); });
    const Result expected = {0, std::to_string(2 * levels + 1) + "\tcomb\n", ""};
    EXPECT_EQ(call({"-s", "--inodes", "comb"}), expected);
    for (const char* threads : {"--threads=1", "--threads=64"}) {
        EXPECT_EQ(run(with_twenty_descriptors({"-s", "--inodes", threads, "comb"})), expected);
    }
}

// ".." does not lead back through a link, so the way back is by name.
TEST_P(HardTrees, AChainOfLinksNeedsFewDescriptors) {
    for (int n = 0; n < 30; n++) {
        const std::string name = std::to_string(n);
        for (const char* side : {"/a", "/z", "/m"}) sized((name + side).append(name) + "/f", 1);
        if (n > 0) dir.symlink(std::to_string(n - 1) + "/next", "../" + name);
    }
    EXPECT_EQ(run(with_twenty_descriptors({"-sbL", "0"})), (Result{0, "90\t0\n", ""}));
}

TEST_P(HardTrees, ThousandsOfOperands) {
    Strings operands;
    std::string expected;
    for (int n = 0; n < 2500; n++) {
        const std::string& name = operands.emplace_back(std::to_string(n) + std::string(60, 'x'));
        sized(n % 2 == 0 ? name : name + "/f", n % 7);
        expected += std::to_string(n % 7) + "\t" + name + "\n";
    }
    EXPECT_EQ(call(Strings{"-sb"} + operands + operands), (Result{0, expected, ""}));
}

TEST_P(HardTrees, ARenamedAncestorDoesNoHarm) {
    make_rows("top/tree", 1500);
    Dialogue talk(command({"-ab", "--threads=1", "top"}));
    talk.receive(1);
    std::filesystem::rename(dir / "top", dir / "moved");
    const Result result = talk.end();
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.out, EndsWith("\n1500\ttop/tree\n1500\ttop\n"));
}

TEST_P(HardTrees, WhatVanishesIsReportedAndTheWalkGoesOn) {
    make_rows("tree", 1500);
    sized("later/f", 9);
    Dialogue talk(command({"-ab", "--threads=1", "tree", "later"}));
    talk.receive(1);
    std::filesystem::remove_all(dir / "tree");
    const Result result = talk.end();
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.out, HasSubstr("\ndu-ac: cannot access 'tree/"));
    EXPECT_THAT(result.out, HasSubstr("d': No such file or directory\n"));
    EXPECT_THAT(result.out, EndsWith("\ttree\n9\tlater/f\n9\tlater\n"));
}

// These trees take long to make, so each serves every mode in turn.
std::vector<Command> in_each_mode(const TempDir& dir, const Strings& arguments) {
    std::vector<Command> commands;
    for (const std::string& mode : modes_under_test(false)) {
        commands.push_back({.argv = Strings{tool("du-ac")} + arguments,
                            .directory = dir.path(),
                            .environment = {"ANYCALL_MODE=" + mode}});
    }
    return commands;
}

TEST(HugeTrees, AHundredThousandLevels) {
    const size_t levels = emulated() ? 3000 : 100'000;
    const TempDir dir(memory_directory());
    make_deep_tree(dir, "deep", "d", levels, [](int) {});
    for (Command command : in_each_mode(dir, {"-s", "--inodes", "deep"})) {
        command.prepare = [] { set_limit(RLIMIT_NOFILE, 20); };
        EXPECT_EQ(run(command), (Result{0, std::to_string(levels + 1) + "\tdeep\n", ""}));
    }
}

// GNU reads 100,000 entries at a time and sorts a batch of over 10,000 by inode, except on tmpfs.
// With hard links among them, that order also decides which name is charged.
void compare_big_directories(const TempDir& dir, const std::vector<int>& sizes) {
    dir.directory("big");
    const int big = open((dir / "big").c_str(), O_RDONLY);
    int made = 0;
    for (const int size : sizes) {
        if (emulated() && size > 10'001) break;
        for (; made < size; made++) {
            const std::string name = std::to_string(made);
            if (made % 5000 == 7) {
                dir.file("big/" + name + "/f", "x");
            } else if (made % 8 != 0) {
                linkat(big, std::to_string(made / 8 * 8).c_str(), big, name.c_str(), 0);
            } else {
                dir.file("big/" + name, "x");
            }
        }
        for (const Command& command : in_each_mode(dir, {"-a", "big"})) {
            EXPECT_TRUE(same_as_gnu(command, {"--threads=3"})) << size;
        }
    }
    close(big);
}

TEST(HugeTrees, BigDirectoriesComeInGnusOrder) {
    REQUIRE_REFERENCE("du");
    compare_big_directories(TempDir(), {10'000, 10'001, 100'000, 110'000, 110'001});
}

TEST(HugeTrees, OnTmpfsTooAndWithAMillionEntries) {
    REQUIRE_REFERENCE("du");
    compare_big_directories(TempDir(memory_directory()), {10'001, 1'000'000});
}

}  // namespace
}  // namespace ac::test
