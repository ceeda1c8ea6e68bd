// Deleting in du-ac --browse.
#include <fcntl.h>
#include <sys/mount.h>
#include <sys/stat.h>

#include "tests/du/browser_fixture.h"
#include "tests/support/fuse_mount.h"

namespace ac::test {
namespace {

class Delete : public BrowserTest {
  protected:
    void rename(const std::string& from, const std::string& to) const {
        std::filesystem::rename(dir / from, dir / to);
    }
};
IN_EVERY_MODE(Delete, false);

TEST_P(Delete, TakesWhatIsMarked) {
    make_tree();
    BrowserScreen screen(browser());
    ASSERT_TRUE(screen.lists(by_size));
    // A mark under another counts once, and the directory on show goes too.
    screen.type(" j k" + home_key + "\r \r");
    EXPECT_TRUE(screen.shows("3 marked, 5340"));
    screen.type("d");
    ASSERT_TRUE(screen.shows("Delete 9 entries, 5340 in all"));
    screen.type("y");
    EXPECT_TRUE(screen.shows("Deleted 9 entries; the total fell by 5340"));
    EXPECT_TRUE(screen.lists({"alone"}));
    EXPECT_EQ(call({"-ab", "top"}).out, "700\ttop/alone\n700\ttop\n");
    screen.type("q");
    EXPECT_EQ(screen.wait(), 0);
}

// The walk hands such a directory over in several batches.
TEST_P(Delete, EmptiesABigDirectory) {
    const std::string stem = "top/big/" + std::string(200, 'n');
    for (int index = 0; index < 400; index++) sized(stem + std::to_string(index), 0);
    sized("top/big/middle/file", 1);
    sized("top/big/out.o", 1);
    BrowserScreen screen(browser({"--exclude=*.o", "top"}));
    ASSERT_TRUE(screen.lists({"big/"}));
    screen.type("dy");
    EXPECT_TRUE(screen.shows("Deleted 402 entries"));
    EXPECT_EQ(call({"-ab", "top"}).out, "1\ttop/big/out.o\n1\ttop/big\n1\ttop\n");
}

TEST_P(Delete, NeedsAYes) {
    make_tree();
    BrowserScreen screen(browser());
    ASSERT_TRUE(screen.lists(by_size));
    // The last sequence is one that terminfo does not know.
    screen.type("d\rdnd dddqd\033[1yy?y");
    screen.type("/\rq");
    EXPECT_EQ(screen.wait(), 0);
    EXPECT_EQ(call({"-sb", "top"}).out, "6040\ttop\n");
}

TEST_P(Delete, IsOffWhenReadOnly) {
    make_tree();
    for (const std::string option : {"--read-only", "--dereference"}) {
        BrowserScreen screen(browser({option, "top"}));
        ASSERT_TRUE(screen.lists(by_size));
        screen.type("d");
        EXPECT_TRUE(screen.shows("Not with " + option));
        screen.type("ybq");
        EXPECT_EQ(screen.wait(), 0);
        EXPECT_TRUE(exists("top/big/notes"));
    }
}

TEST_P(Delete, ChargesTheLinkThatIsLeft) {
    sized("top/a/file", 1000);
    dir.hard_link("top/b/file", "top/a/file");
    BrowserScreen screen(browser());
    ASSERT_TRUE(screen.shows("1000 apparent, 4 entries"));
    screen.type("d");
    EXPECT_TRUE(screen.shows("1000 of that has hard links elsewhere"));
    screen.type("y");
    ASSERT_TRUE(screen.shows("the total fell by 0"));
    EXPECT_TRUE(screen.has_row("  ", "1000", exists("top/a") ? "a/" : "b/"));
    screen.type("d");
    EXPECT_TRUE(screen.shows("Any other key keeps them"));
    EXPECT_FALSE(screen.has("hard links"));
}

TEST_P(Delete, KeepsWhatTheScanDidNotShow) {
    make_tree();
    sized("top/big/inner/secret.key", 1);
    sized("outside/precious", 1);
    dir.symlink("top/big/link", "../../outside");
    BrowserScreen screen(browser({"--exclude=*.key", "top"}));
    ASSERT_TRUE(screen.lists(by_size));
    rename("top/many", "top/big/moved");
    sized("top/big/new", 1);
    std::filesystem::remove(dir / "top/big/notes");
    screen.type("d");
    EXPECT_TRUE(screen.shows("1 entry that the scan excluded will be kept"));
    screen.type("y");
    EXPECT_TRUE(screen.shows("kept 'top/big/inner/secret.key': it was excluded"));
    EXPECT_TRUE(screen.shows("cannot delete 'top/big/new': it was not there in the scan"));
    for (const char* name : {"inner/secret.key", "new", "moved/1", "../../outside/precious"}) {
        EXPECT_TRUE(exists(std::string("top/big/") + name)) << name;
    }
    EXPECT_FALSE(exists("top/big/link") || exists("top/big/inner/Movie.mkv"));
    screen.type(" /i\r");
    EXPECT_TRUE(screen.lists({"big/", "big/inner/"}));
    screen.type("q");
    EXPECT_EQ(screen.wait(), 1);
}

TEST_P(Delete, FollowsNoLinkThatTookADirectorysPlace) {
    make_tree();
    BrowserScreen screen(browser());
    ASSERT_TRUE(screen.lists(by_size));
    // The very same files are then at the same paths.
    rename("top/big", "saved");
    dir.symlink("top/big", "../saved");
    screen.type("dy");
    EXPECT_TRUE(screen.shows("'top/big': it is not the file that was scanned"));
    screen.type(" \r\rdy");
    EXPECT_TRUE(screen.shows("'top/big/inner/Movie.mkv': 'top/big' is not the directory"));
    EXPECT_TRUE(exists("top/big") && exists("saved/inner/Movie.mkv"));
}

TEST_P(Delete, RefusesAnotherFileWithTheSameInodeNumber) {
    REQUIRE_FUSE();
    dir.directory("top");
    // It has no birth times either.
    const FuseMount mount(dir / "top", {.inodes = Inodes::all_the_same});
    mount.backing().file("file", "old");
    const timespec long_ago[] = {{1, 0}, {1, 0}};
    ASSERT_EQ(utimensat(AT_FDCWD, (mount.backing() / "file").c_str(), long_ago, 0), 0);
    BrowserScreen screen(browser());
    ASSERT_TRUE(screen.lists({"file"}));
    std::filesystem::remove(mount.backing() / "file");
    mount.backing().file("file", "new");
    screen.type("dy");
    EXPECT_TRUE(screen.shows("it is not the file that was scanned"));
    EXPECT_TRUE(exists("top/file"));
}

// On a disk, the new file mostly gets the inode number of the old one.
TEST_P(Delete, TellsANewFileFromOneThatGrew) {
    const TempDir disk;
    const auto birth_of = [&](const std::string& name) {
        struct statx status{};
        statx(AT_FDCWD, (disk / name).c_str(), 0, STATX_BTIME, &status);
        return std::pair(status.stx_btime.tv_sec, status.stx_btime.tv_nsec);
    };
    disk.file("log", "long");
    disk.file("replaced", "old");
    const auto birth = birth_of("replaced");
    if (birth.first == 0) GTEST_SKIP() << "this file system has no birth times";
    const auto mtime = std::filesystem::last_write_time(disk / "replaced");
    BrowserScreen screen(browser({disk.path()}), 200);
    ASSERT_TRUE(screen.lists({"log", "replaced"}));
    std::filesystem::resize_file(disk / "log", 100);
    while (birth_of("replaced") == birth) {
        std::filesystem::remove(disk / "replaced");
        disk.file("replaced", "new");
    }
    std::filesystem::last_write_time(disk / "replaced", mtime);
    screen.type("  dy");
    EXPECT_TRUE(screen.shows("replaced': it is not the file that was scanned"));
    EXPECT_EQ(read_file(disk / "replaced"), "new");
    EXPECT_FALSE(std::filesystem::exists(disk / "log"));
}

TEST_P(Delete, EntersNoMount) {
    REQUIRE_FUSE();
    sized("outside/precious", 9);
    sized("top/holder/file", 1);
    dir.directory("top/holder/bound");
    dir.directory("top/holder/other");
    const FuseMount other(dir / "top/holder/other");
    other.backing().file("precious", "1");
    const std::string bound = dir / "top/holder/bound";
    ASSERT_EQ(mount((dir / "outside").c_str(), bound.c_str(), nullptr, MS_BIND, nullptr), 0);
    BrowserScreen screen(browser());
    ASSERT_TRUE(screen.lists({"holder/"}));
    screen.type("dy");
    EXPECT_TRUE(screen.shows("'top/holder/bound': it is a mount point"));
    EXPECT_TRUE(screen.shows("'top/holder/other': it is a mount point"));
    screen.type(" \r");
    EXPECT_TRUE(screen.lists({"bound/", "other/"}));
    screen.type("dy");
    EXPECT_TRUE(screen.shows("'top/holder/bound': it is a mount point"));
    EXPECT_TRUE(exists("outside/precious") && exists("top/holder/other/precious"));
    umount2(bound.c_str(), MNT_DETACH);
}

TEST_P(Delete, ShowsWhatIsLeftAfterAnError) {
    sized("top/mixed/free", 100);
    sized("top/mixed/locked/file", 20);
    for (const char* name : {"top", "top/mixed"}) chmod((dir / name).c_str(), 0777);
    chmod((dir / "top/mixed/locked").c_str(), 0555);
    Command unprivileged = browser();
    unprivileged.unprivileged = true;
    BrowserScreen screen(unprivileged);
    ASSERT_TRUE(screen.lists({"mixed/"}));
    screen.type("dy");
    EXPECT_TRUE(screen.shows("cannot delete 'top/mixed/locked/file': Permission denied"));
    screen.type(" ");
    EXPECT_TRUE(screen.shows(" 20 apparent, 4 entries"));
    EXPECT_EQ(call({"-sb", "top"}).out, "20\ttop\n");
}

TEST_P(Delete, CanBeStopped) {
    REQUIRE_FUSE();
    dir.directory("top/mount");
    const FuseMount mount(dir / "top/mount");
    mount.backing().file("second/file", "1");
    sized("top/first", 100);
    BrowserScreen screen(browser());
    ASSERT_TRUE(screen.lists({"first", "mount/"}));
    mount.pause();
    screen.type(" \r dy");
    EXPECT_TRUE(screen.shows("Deleting, 1 done"));
    screen.type("x");
    EXPECT_TRUE(screen.shows("Stopping"));
    mount.resume();
    EXPECT_TRUE(screen.shows("Stopped. Deleted 1 entry"));
    screen.type("h");
    EXPECT_TRUE(screen.lists({"mount/"}));
    EXPECT_TRUE(exists("top/mount/second/file"));
}

TEST_P(Delete, GoesBeyondTheLongestPath) {
    const std::string name(200, 'd');
    dir.directory("top/" + name);
    for (int level = 1; level < 30; level++) {
        dir.directory("above");
        rename("top", "above/" + name);
        rename("above", "top");
    }
    BrowserScreen screen(browser());
    ASSERT_TRUE(screen.shows(" 31 entries"));
    screen.type(std::string(25, '\r') + "dy");
    EXPECT_TRUE(screen.shows("Deleted 5 entries"));
    screen.type(std::string(25, 'h') + "dy");
    EXPECT_TRUE(screen.shows("Deleted 25 entries"));
    EXPECT_TRUE(std::filesystem::is_empty(dir / "top"));
}

}  // namespace
}  // namespace ac::test
