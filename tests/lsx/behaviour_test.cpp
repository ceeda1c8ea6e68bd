// What must hold with no reference at hand, and what the reference's build cannot show.
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <csignal>

#include "tests/lsx/fixture.h"
#include "tests/support/acl.h"
#include "tests/support/random_tree.h"
#include "tests/support/sandbox.h"

namespace ac::test {
namespace {

using testing::ContainsRegex;

class LsxBehaviour : public LsxTest {
  protected:
    bool set_attribute(const std::string& name, const std::string& key, const auto& value) const {
        return lsetxattr((dir / name).c_str(), key.c_str(), &value, sizeof value, 0) == 0;
    }
};

TEST_P(LsxBehaviour, ListsOperandsThenDirectories) {
    dir.file("d/b", "");
    dir.file("d/.hidden", "");
    dir.file("d/a/inner", "");
    dir.file("f", "");
    EXPECT_EQ(call({"d"}), (Result{0, "a\nb\n", ""}));
    EXPECT_EQ(call({"-RA", "d", "missing", "f"}),
              (Result{2, "f\n\nd:\n.hidden\na\nb\n\nd/a:\ninner\n",
                      "lsx: cannot access 'missing': No such file or directory\n"}));
}

TEST_P(LsxBehaviour, ShowsQuestionMarksForWhatItCannotRead) {
    dir.file("d/f", "");
    chmod((dir / "d").c_str(), 0444);
    Command listing = command({"-l", "d"});
    listing.unprivileged = true;
    EXPECT_EQ(run(listing), (Result{1, "total 0\n-????????? ? ? ? ?            ? f\n",
                                    "lsx: cannot access 'd/f': Permission denied\n"}));
    listing.argv[1] = "-p";
    EXPECT_EQ(run(listing), (Result{0, "f\n", ""}));
}

TEST_P(LsxBehaviour, StopsAtALoop) {
    dir.symlink("d/up", "../d");
    EXPECT_EQ(call({"-RL", "d"}),
              (Result{2, "d:\nup\n", "lsx: d/up: not listing already-listed directory\n"}));
}

TEST_P(LsxBehaviour, MarksAnAclAmongManyAttributes) {
    for (const char* name : {"acl", "crowded", "plain", "tagged"}) dir.file(name, "");
    dir.directory("default");
    if (!set_attribute("acl", "system.posix_acl_access", posix_acl) ||
        !set_attribute("tagged", "user.a", 1)) {
        GTEST_SKIP() << "this file system has no ACLs or no user attributes";
    }
    ASSERT_TRUE(set_attribute("default", "system.posix_acl_default", posix_acl));
    for (char c = 'a'; c < 'f'; c++)
        ASSERT_TRUE(set_attribute("crowded", "user." + std::string(200, c), 1));
    ASSERT_TRUE(set_attribute("crowded", "system.posix_acl_access", posix_acl));
    EXPECT_THAT(call({"-l"}).out,
                ContainsRegex("r--\\+ [^\n]* acl\n-rw-r--r--\\+ [^\n]* crowded\n"
                              "drwxr-xr-x\\+ [^\n]* default\n"
                              "-rw-r--r--  [^\n]* plain\n-rw-r--r--  [^\n]* tagged\n"));
}

TEST_P(LsxBehaviour, MarksAnAclAmongMoreAttributesThanLinuxLists) {
    for (const char* name : {"acl", "plain"}) {
        dir.file(name, "");
        for (int n = 0; n < 300; n++) {
            if (set_attribute(name, "user." + std::string(240, 'n') + std::to_string(n), 1))
                continue;
            GTEST_SKIP() << "this file system has no room for so many attributes";
        }
    }
    ASSERT_TRUE(set_attribute("acl", "system.posix_acl_access", posix_acl));
    EXPECT_EQ(call({"-go", "--time-style=+"}),
              (Result{0, "total 0\n-rw-r--r--+ 1 0  acl\n-rw-r--r--  1 0  plain\n", ""}));
}

TEST_P(LsxBehaviour, ShowsContextsAndCapabilities) {
    dir.file("a", "");
    dir.symlink("b", "a");
    dir.file("c", "");
    constexpr uint32_t raw_sockets[] = {0x02000000, 1 << 13, 0, 0, 0};
    if (!set_attribute("a", "security.selinux", "u:r:file:s0") ||
        !set_attribute("b", "security.selinux", "u:r:l:s0") ||
        !set_attribute("c", "security.capability", raw_sockets)) {
        GTEST_SKIP() << "security attributes cannot be set here";
    }
    EXPECT_EQ(call({"-Z"}).out, "u:r:file:s0 a\n   u:r:l:s0 b\n          ? c\n");
    EXPECT_EQ(call({"-ZL", "b"}).out, "u:r:file:s0 b\n");
    EXPECT_EQ(call({"-goZ", "--time-style=+", "b", "c"}).out,
              "lrwxrwxrwx. 1 u:r:l:s0 1  b -> a\n-rw-r--r--  1 ?        0  c\n");
    Command colored = command({"--color", "a", "c"});
    colored.environment.emplace_back("LS_COLORS=ca=5");
    EXPECT_EQ(run(colored).out, "a\n\033[0m\033[5mc\033[0m\n");
}

TEST_P(LsxBehaviour, ShowsTheBirthTimeWhereThereIsOne) {
    dir.file("f", "");
    const timespec long_ago[] = {{1, 0}, {1, 0}};
    utimensat(AT_FDCWD, (dir / "f").c_str(), long_ago, 0);
    struct statx status{};
    ASSERT_EQ(statx(AT_FDCWD, (dir / "f").c_str(), 0, STATX_BTIME, &status), 0);
    const bool born = (status.stx_mask & STATX_BTIME) != 0;
    EXPECT_EQ(call({"-go", "--time=birth", "--time-style=+%s", "f"}).out,
              "-rw-r--r-- 1 0 " + (born ? std::to_string(status.stx_btime.tv_sec) : "?") + " f\n");
}

TEST_P(LsxBehaviour, NeedsFewDescriptors) {
    for (const char* name : {"a", "b", "c"}) {
        make_deep_tree(dir, name, "d", 40, [](int fd) { mkdirat(fd, "e", 0755); });
    }
    for (const char* option : {"-l", "--dir-size"}) {
        Command listing = command({"-lR", option, "--threads=4"});
        const Result expected = run(listing);
        listing.prepare = [] { set_limit(RLIMIT_NOFILE, 20); };
        EXPECT_EQ(expected.status, 0);
        EXPECT_TRUE(run(listing) == expected) << option;
    }
}

TEST_P(LsxBehaviour, ReportsAFullDisk) {
    for (int n = 0; n < 20; n++) fill(std::string(200, 'd') + std::to_string(n), 40);
    Command listing = command({"--json", "-R", "--threads=3"});
    listing.prepare = [] { redirect(STDOUT_FILENO, "/dev/full", O_WRONLY); };
    EXPECT_EQ(run(listing), (Result{2, "", "lsx: write error: No space left on device\n"}));
}

// The terminal is not read, so the listing cannot end before the signal comes.
TEST_P(LsxBehaviour, EndsItsColourWhenInterrupted) {
    for (int n = 0; n < 600; n++) dir.directory(std::string(200, 'd') + std::to_string(n));
    const int master = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    ASSERT_EQ(unlockpt(master), 0);
    const int slave = open(ptsname(master), O_RDWR | O_NOCTTY | O_CLOEXEC);
    Command listing = command({"--color"});
    listing.environment.emplace_back("TERM=xterm");
    const pid_t child = spawn(listing, slave, slave, slave);
    close(slave);
    char first = 0;
    ASSERT_EQ(read(master, &first, 1), 1);
    kill(child, SIGTERM);
    EXPECT_THAT(read_all(master), testing::EndsWith("\033[m"));
    EXPECT_EQ(finish(child), 128 + SIGTERM);
    close(master);
}

IN_EVERY_MODE(LsxBehaviour, false);

}  // namespace
}  // namespace ac::test
