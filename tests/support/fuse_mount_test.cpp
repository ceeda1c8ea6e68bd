// A quirk that the test file system did not have would let other tests pass for nothing.
#include "tests/support/fuse_mount.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/stat.h>

namespace ac::test {
namespace {

class Fuse : public testing::Test {
  protected:
    void SetUp() override { REQUIRE_FUSE(); }

    struct stat status(const std::string& name) const {
        struct stat result = {};
        EXPECT_EQ(lstat((dir / name).c_str(), &result), 0) << name;
        return result;
    }

    TempDir dir{memory_directory()};
};

TEST_F(Fuse, PassesAUsersWorkThrough) {
    const FuseMount mount(dir.path());
    dir.directory(".", 0777);
    const char* script = "mkdir d; echo text >d/f; ln d/f g; ln -s g l; chmod 604 g; cat l";
    EXPECT_EQ(run({.argv = {"sh", "-ec", script}, .directory = dir.path(), .unprivileged = true}),
              (Result{0, "text\n", ""}));
    EXPECT_EQ(read_file(mount.backing() / "d/f"), "text\n");
    EXPECT_EQ(status("d/f").st_mode, S_IFREG | 0604);
    EXPECT_EQ(status("d/f").st_uid, nobody);
    EXPECT_EQ(status("d/f").st_ino, status("g").st_ino);
    EXPECT_THAT(mount.take_requests(), testing::IsSupersetOf({"stat /d/f", "readlink /l"}));
    EXPECT_THAT(mount.take_requests(), testing::IsEmpty());
}

TEST_F(Fuse, ChangesInodeNumbersAndIgnoresCase) {
    const FuseMount mount(dir.path(), {.inodes = Inodes::new_at_every_stat, .ignore_case = true});
    dir.file("Dir/Name", "text");
    EXPECT_EQ(read_file(dir / "dIR/nAME"), "text");
    EXPECT_NE(status("Dir").st_ino, status("Dir").st_ino);
}

TEST_F(Fuse, HasOneInodeNumberAndBareSymlinks) {
    const FuseMount mount(dir.path(), {.inodes = Inodes::all_the_same, .bare_symlinks = true});
    dir.symlink("link", "nowhere");
    EXPECT_EQ(status("link").st_ino, status(".").st_ino);
    EXPECT_EQ(lchown((dir / "link").c_str(), 1, 1), -1);
    EXPECT_EQ(errno, EOPNOTSUPP);
    EXPECT_EQ(utimensat(AT_FDCWD, (dir / "link").c_str(), nullptr, AT_SYMLINK_NOFOLLOW), -1);
    EXPECT_EQ(errno, EOPNOTSUPP);
}

TEST_F(Fuse, FailsToCloseAndToStat) {
    const FuseMount mount(dir.path(), {.close_error = EINTR, .failing = "bad*"});
    const int fd = creat((dir / "file").c_str(), 0644);
    ASSERT_GE(fd, 0);
    EXPECT_EQ(close(fd), -1);
    EXPECT_EQ(errno, EINTR);
    EXPECT_EQ(access((dir / "bad one").c_str(), F_OK), -1);
    EXPECT_EQ(errno, EIO);
}

TEST_F(Fuse, KeepsLongNames) {
    const FuseMount mount(dir.path());
    const std::string name = long_name("name", mount.max_name());
    const Command list = {.argv = {"sh", "-c", ": >$0; echo *", name}, .directory = dir.path()};
    EXPECT_EQ(run(list), (Result{0, name + "\n", ""}));
}

}  // namespace
}  // namespace ac::test
