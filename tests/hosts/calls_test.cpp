// The ways round the newer calls, in libanycall/host_*.c.
#include <gmock/gmock.h>
#include <linux/openat2.h>
#include <sys/xattr.h>

#include <filesystem>

#include "bpf/run.h"
#include "libanycall/host_private.h"
#include "tests/support/fuse_mount.h"
#include "tests/support/sandbox.h"

namespace ac::test {
namespace {

class NativeCalls : public testing::Test {
  protected:
    void SetUp() override { REQUIRE_FUSE(); }

    // A filter, and what the calls have learnt of the host, last as long as the process.
    void in_child(const std::function<void()>& body) const {
        fflush(stdout);
        const pid_t child = fork();
        if (child == 0) {
            if (chdir(dir.path().c_str()) != 0) _exit(126);
            body();
            fflush(stdout);
            _exit(HasFailure() ? 1 : 0);
        }
        EXPECT_EQ(finish(child), 0);
    }

    static int here() { return open(".", O_PATH); }
    static int error_of(long result) { return result < 0 ? errno : 0; }
    static mode_t mode_of(const char* name) {
        return static_cast<mode_t>(std::filesystem::status(name).permissions());
    }

    TempDir dir{memory_directory()};
};

TEST_F(NativeCalls, FstatatGivesTheSameBasicStatus) {
    dir.file("f", "text");
    dir.symlink("l", "f");
    ASSERT_EQ(lchown((dir / "l").c_str(), 3, 4), 0);
    const auto basics = [](const char* name) {
        struct statx status{};
        EXPECT_EQ(ac_native_statx(AT_FDCWD, name, AT_SYMLINK_NOFOLLOW | AT_NO_AUTOMOUNT,
                                  STATX_BASIC_STATS, &status),
                  0);
        status.stx_mask &= STATX_BASIC_STATS;
        status.stx_attributes = status.stx_attributes_mask = 0;
        status.stx_btime = {};
        return std::string(reinterpret_cast<char*>(&status), offsetof(struct statx, stx_mnt_id));
    };
    in_child([&] {
        const Strings expected = {basics("f"), basics("l"), basics("/dev/full")};
        deny_system_call(SYS_statx, EPERM);
        EXPECT_EQ((Strings{basics("f"), basics("l"), basics("/dev/full")}), expected);
        struct statx status{};
        EXPECT_EQ(error_of(ac_native_statx(AT_FDCWD, "missing", 0, 0, &status)), ENOENT);
    });
}

TEST_F(NativeCalls, TheTableGivesTheSameAnswersByTheOlderWays) {
    dir.directory("d");
    in_child([&] {
        const int fd = here();
        const auto answers = [&] {
            ac_run run{};
            struct statx status{};
            const open_how how = {AC_BENEATH_FLAGS, 0, AC_BENEATH_RESOLVE};
            const anycall_xattr_value value{};
            const std::vector<long> results = {
                AC_CALL(&run, statx, fd, "d", 0, 0, &status),
                AC_CALL(&run, openat2, fd, "../d", &how, sizeof how),
                AC_CALL(&run, fchmodat2, fd, "d", 0700, AT_SYMLINK_NOFOLLOW),
                AC_CALL(&run, getxattrat, fd, "missing", 0, "user.a", &value),
                AC_CALL(&run, listxattrat, fd, AC_NO_ADDRESS, 0, 0, 0),
                AC_CALL(&run, getxattrat, fd, "d", 0, "user.a", AC_NO_ADDRESS)};
            EXPECT_EQ(run.calls, results.size());
            return results;
        };
        const std::vector<long> expected = {0, -EXDEV, 0, -ENOENT, -EFAULT, -EFAULT};
        EXPECT_EQ(answers(), expected);
        deny_system_call(SYS_statx, EPERM);
        deny_calls_from(SYS_openat2, ENOSYS);
        EXPECT_EQ(answers(), expected);
        EXPECT_TRUE(ac_is_missing(ANYCALL_NR_openat2));
        EXPECT_EQ(answers(), expected);
    });
}

TEST_F(NativeCalls, ARegularFileIsReopenedThroughADescriptorOfAnyNumber) {
    dir.file("f", "text");
    in_child([&] {
        deny_system_call(SYS_openat2, ENOSYS);
        // Each stays open, so the numbers grow to three digits.
        for (long fd = 0; fd < 120;) {
            __u64 calls = 0;
            fd = ac_native_regular_openat(AT_FDCWD, "f", O_RDONLY, false, &calls);
            ASSERT_GE(fd, 0);
            ASSERT_EQ(lseek(static_cast<int>(fd), 0, SEEK_END), 4);
            ASSERT_EQ(calls, 4) << "it was opened by name";
            ASSERT_GE(here(), 0);
        }
    });
}

TEST_F(NativeCalls, OneFilesErrorChangesNothingForTheNext) {
    dir.directory("fuse");
    dir.directory("d");
    for (const int error : {EPERM, ENOSYS, EINVAL}) {
        const FuseMount mount(dir / "fuse", {.failing = "bad", .stat_error = error});
        in_child([&] {
            const int fd = here();
            const int fuse = open("fuse", O_PATH);
            struct statx status{};
            // No fallback works now, so each answer shows whether the newer call is still made.
            const auto answers = [&] {
                return std::vector{error_of(ac_native_statx(fd, "d", AT_NO_AUTOMOUNT, 0, &status)),
                                   error_of(ac_native_open_beneath(fd, "d")),
                                   error_of(ac_native_lchmodat(fd, "d", 0755)),
                                   error_of(ac_native_xattr(fd, "d", 0, nullptr, nullptr, 0)),
                                   error_of(ac_native_xattr(fd, "d", 0, "user.a", nullptr, 0))};
            };
            for (const int call : {SYS_newfstatat, SYS_openat, SYS_listxattr, SYS_getxattr}) {
                deny_system_call(call, EDOM);
            }
            const auto expected = answers();
            EXPECT_EQ(ac_native_statx(fuse, "bad", AT_NO_AUTOMOUNT, 0, &status), -1);
            EXPECT_EQ(ac_native_open_beneath(fuse, "bad"), -1);
            EXPECT_EQ(ac_native_lchmodat(fuse, "bad", 0), -1);
            EXPECT_EQ(ac_native_xattr(fuse, "bad", 0, nullptr, nullptr, 0), -1);
            EXPECT_EQ(ac_native_xattr(fuse, "bad", 0, "user.a", nullptr, 0), -1);
            EXPECT_EQ(answers(), expected) << error;
            deny_flag(SYS_statx, 2, AT_NO_AUTOMOUNT, EDOM);
            EXPECT_EQ(answers()[0], EDOM) << "the flag is no longer passed";
        });
    }
}

TEST_F(NativeCalls, OpeningByComponentsGivesTheAnswersOfOpenat2) {
    const FuseMount mount(dir.path());
    const size_t longest = mount.max_name();
    for (const size_t length : {size_t{300}, longest})
        mount.backing().directory(stored_long_name("d", length) + "/e");
    dir.file("d/f", "");
    dir.symlink("link", "d");
    const Strings paths = {long_name("d", 300) + "/e",
                           long_name("d", longest),
                           long_name("d", 301),
                           std::string(PATH_MAX, 'd'),
                           "d//",
                           ".",
                           "",
                           "/",
                           "..",
                           "d/f",
                           "link",
                           "link/."};
    in_child([&] {
        const auto answers = [&] {
            std::vector<long> inodes;
            for (const std::string& path : paths) {
                const int fd = ac_native_open_beneath(here(), path.c_str());
                struct stat status{};
                inodes.push_back(
                    fd < 0 || fstat(fd, &status) != 0 ? -errno : static_cast<long>(status.st_ino));
            }
            return inodes;
        };
        const auto expected = answers();
        EXPECT_GT(std::min(expected[0], expected[1]), 0);
        deny_system_call(SYS_openat2, EPERM);
        EXPECT_EQ(answers(), expected);
    });
}

TEST_F(NativeCalls, AttributesAreReachedUnderTheLongestNames) {
    const FuseMount mount(dir.path());
    for (const size_t length : {size_t{300}, mount.max_name()}) {
        const std::string stored = stored_long_name("link", length);
        mount.backing().symlink(stored, "nowhere");
        ASSERT_EQ(lsetxattr((mount.backing() / stored).c_str(), "trusted.a", "xyz", 3, 0), 0);
        const std::string name = long_name("link", length);
        in_child([&] {
            deny_calls_from(AC_SYS_GETXATTRAT, ENOSYS);
            const auto size = [&](int fd, int flags, const char* key) {
                const long result = ac_native_xattr(fd, name.c_str(), flags, key, nullptr, 0);
                return result < 0 ? -errno : result;
            };
            EXPECT_EQ(size(here(), AT_SYMLINK_NOFOLLOW, "trusted.a"), 3);
            EXPECT_EQ(size(here(), AT_SYMLINK_NOFOLLOW, nullptr), 10);
            EXPECT_EQ(size(here(), 0, nullptr), -ENOENT);
            EXPECT_EQ(size(-1, 0, nullptr), -EBADF);
            hide_proc_fd();
            EXPECT_EQ(size(here(), AT_SYMLINK_NOFOLLOW, nullptr), -ENOSYS);
        });
    }
}

// Whether /proc is there.
class ChmodFallback : public NativeCalls, public testing::WithParamInterface<bool> {
  protected:
    // As a user, with each kind of file, some of which that user cannot open.
    void for_each_kind(const std::function<void(const char*)>& check) const {
        dir.directory(".", 0777);
        in_child([&] {
            if (!GetParam()) hide_proc_fd();
            deny_system_call(AC_SYS_FCHMODAT2, EPERM);
            drop_privileges();
            dir.file("victim", "", 0600);
            dir.file("file", "");
            dir.file("locked file", "", 0);
            dir.directory("directory");
            dir.directory("unreadable directory", 0100);
            dir.directory("unsearchable directory", 0400);
            dir.fifo("fifo");
            for (const char* name : {"file", "locked file", "directory", "unreadable directory",
                                     "unsearchable directory", "fifo"}) {
                check(name);
                EXPECT_EQ(mode_of("victim"), 0600) << name;
            }
            for (const auto& entry : std::filesystem::directory_iterator(".")) {
                EXPECT_NE(entry.path().filename().string()[0], '.') << "left behind";
            }
        });
    }
};
INSTANTIATE_TEST_SUITE_P(Proc, ChmodFallback, testing::Bool());

TEST_P(ChmodFallback, ChangesEveryKindOfFileButASymlink) {
    dir.symlink("link", "victim");
    for_each_kind([](const char* name) {
        EXPECT_EQ(error_of(ac_native_lchmodat(here(), name, 0751)), 0) << name;
        EXPECT_EQ(mode_of(name), 0751) << name;
        EXPECT_EQ(error_of(ac_native_lchmodat(here(), "link", 0751)), EOPNOTSUPP);
    });
}

TEST_P(ChmodFallback, DoesNotFollowASymlinkThatAppearsMeanwhile) {
    for_each_kind([](const char* name) {
        const int held = open(name, O_PATH);
        std::filesystem::rename(name, std::string("moved ") + name);
        std::filesystem::create_symlink("victim", name);
        ac_chmod_held(held, here(), name, 0751);
    });
}

}  // namespace
}  // namespace ac::test
