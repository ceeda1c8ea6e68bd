// The tools on hosts that refuse the newer calls. Each must do what it does on this one.
#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/mount.h>
#include <sys/syscall.h>
#include <sys/xattr.h>

#include "tests/support/acl.h"
#include "tests/support/every_mode.h"
#include "tests/support/fuse_mount.h"
#include "tests/support/sandbox.h"
#include "tests/support/tar_builder.h"

namespace ac::test {
namespace {

using testing::HasSubstr;

struct Host {
    std::string name;
    void (*enter)();
};

const std::vector<Host>& hosts() {
    static const std::vector<Host> all = {
        {"Linux 6.1", [] { deny_calls_from(SYS_set_mempolicy_home_node + 1, ENOSYS); }},
        {"Linux 4.9", [] { deny_calls_from(SYS_statx, ENOSYS); }},
        {"an old container", [] { deny_calls_from(SYS_statx, EPERM); }},
        {"an old container without /proc",
         [] {
             hide_proc_fd();
             deny_calls_from(SYS_statx, EPERM);
         }},
        {"gVisor", [] {
             deny_calls_from(SYS_openat2, ENOSYS);
             deny_flag(SYS_statx, 2, AT_NO_AUTOMOUNT, EINVAL);
         }}};
    return all;
}

class OldHosts : public ModeTest {
  protected:
    OldHosts() : ModeTest("du-ac") {}
    void SetUp() override { REQUIRE_FUSE(); }

    Command tool_command(const std::string& name, const Strings& arguments) const {
        Command one = command(arguments);
        one.argv[0] = tool(name);
        return one;
    }

    // Returns the output.
    std::string expect_same_everywhere(const std::string& name, const Strings& arguments) const {
        Command one = tool_command(name, arguments);
        const Result expected = run(one);
        EXPECT_EQ(expected.err, "");
        for (const Host& host : hosts()) {
            one.prepare = host.enter;
            EXPECT_EQ(run(one), expected) << name << " on " << host.name;
        }
        return expected.out;
    }
};
IN_EVERY_MODE(OldHosts, false);

TEST_P(OldHosts, TheReadersGiveTheSameAnswers) {
    const FuseMount mount(dir.path());
    const TempDir& tree = mount.backing();
    tree.file("d/e/script", "#!/bin/sh\n");
    tree.hard_link("d/twin", "d/e/script");
    tree.symlink("link", "d/twin");
    tree.fifo("fifo");
    for (const std::string& name :
         {std::string("d/acl"), stored_long_name("f", mount.max_name())}) {
        tree.file(name, "");
        const std::string path = tree / name;
        ASSERT_EQ(setxattr(path.c_str(), "system.posix_acl_access", posix_acl, sizeof posix_acl, 0),
                  0);
    }
    ASSERT_EQ(lsetxattr((tree / "link").c_str(), "security.selinux", "u:r:l", 5, 0), 0);

    EXPECT_THAT(expect_same_everywhere("du-ac", {"-ab", "--time"}), HasSubstr("./d/e\n"));
    const std::string listing = expect_same_everywhere("lsx", {"-lRZiF", "--full-time"});
    EXPECT_THAT(listing, testing::ContainsRegex("r--\\+ [^\n]* f___.* u:r:l .*r--\\+ [^\n]* acl"));
    expect_same_everywhere("lsx", {"-lRLZ"});
    EXPECT_THAT(expect_same_everywhere(
                    "findx", {"d", "link", "-json", "-readable", "-interpreter", "sh", "-print"}),
                HasSubstr("\nd/twin\n"));
    EXPECT_THAT(expect_same_everywhere("findx", {"-regex", ".*n", "-samefile", "d/e/script"}),
                "./d/twin\n");
    EXPECT_THAT(expect_same_everywhere("magicgrep", {"--magic=#!", "d", "link"}),
                HasSubstr("d/twin\n"));
}

TEST_P(OldHosts, ABindMountIsNoCorruption) {
    enter_mount_namespace();
    dir.file("top/a b/f", "text");
    dir.directory("top/a b/loop");
    dir.directory("top/up");
    dir.symlink("link", "top");
    ASSERT_EQ(mount((dir / "top").c_str(), (dir / "top/a b/loop").c_str(), "", MS_BIND, nullptr),
              0);
    ASSERT_EQ(mount(dir.path().c_str(), (dir / "top/up").c_str(), "", MS_BIND, nullptr), 0);
    EXPECT_EQ(expect_same_everywhere("du-ac", {"-sb", "top"}), "7\ttop\n");
    expect_same_everywhere("du-ac", {"-b", "link/"});
    expect_same_everywhere("du-ac", {"-blL"});
    for (const char* name : {"top/a b/loop", "top/up"}) EXPECT_EQ(umount((dir / name).c_str()), 0);
}

TEST_P(OldHosts, ACycleWithoutAMountIsStillReported) {
    const FuseMount mount(dir.path(), {.inodes = Inodes::all_the_same});
    dir.directory("d/e");
    Command du = command({"d"});
    for (const Host& host : hosts()) {
        du.prepare = host.enter;
        EXPECT_THAT(run(du).err, HasSubstr("Circular directory structure")) << host.name;
    }
}

TEST_P(OldHosts, TarxExtractsTheSameTree) {
    const FuseMount mount(dir.path());
    const std::string deep = "d/" + long_name("d", 300);
    const std::string archive = TarBuilder()
                                    .directory("d/", 0555)
                                    .file(deep + "/e/f", "text", 0640)
                                    .hard_link("twin", deep + "/e/f")
                                    .symlink("link", "twin")
                                    .add({.name = "d/fifo", .type = '6', .mode = 04666, .uid = 7})
                                    .finish();
    const auto extract = [&](const std::string& target, const std::function<void()>& prepare) {
        Command tarx = tool_command("tarx", {"-xf", "-", "-C", target});
        tarx.input = archive;
        tarx.prepare = prepare;
        dir.directory(target);
        // The second time, everything is in the way.
        for (int turn = 0; turn < 2; turn++) EXPECT_EQ(run(tarx), Result{}) << target;
        const char* script = R"(find . -printf '%p %M %U %n %l\n' | sort; cat link; stat -c %Y d)";
        return run({.argv = {"sh", "-c", script}, .directory = mount.backing() / target});
    };
    const Result expected = extract("here", {});
    EXPECT_THAT(expected.out, HasSubstr("./d/fifo prwSrw-rw- 7"));
    EXPECT_THAT(expected.out, testing::EndsWith("text1580702706\n"));
    for (const Host& host : hosts()) EXPECT_EQ(extract(host.name, host.enter), expected);
}

TEST_P(OldHosts, CopyingArchivingAndRemovingAreTheSame) {
    for (const char* name : {"s/d/f", "s/g"}) dir.file(name, "text");
    dir.file("s/protected", "", 0444);
    dir.hard_link("s/twin", "s/g");
    dir.symlink("s/link", "g");
    dir.fifo("s/fifo");
    ASSERT_EQ(run({.argv = {"chown", "-hR", "65534:65534", dir.path()}}), Result{});
    const std::string archive = expect_same_everywhere("tarx", {"-c", "--sort=name", "-Cs", "."});

    for (const Host& host : hosts()) {
        const auto as_user = [&](const std::string& name, const Strings& arguments) {
            Command one = tool_command(name, arguments);
            one.called_as = name;
            one.input = "y\n";
            one.prepare = [&] {
                host.enter();
                drop_privileges();
            };
            return run(one);
        };
        EXPECT_EQ(as_user("cpx", {"-a", "s", "t"}), Result{}) << host.name;
        EXPECT_TRUE(as_user("tarx", {"-c", "--sort=name", "-Ct", "."}).out == archive) << host.name;
        EXPECT_EQ(as_user("cpx", {"-i", "--backup=t", "s/g", "t/d/f"}),
                  (Result{0, "", "cpx: overwrite 't/d/f'? "}));
        EXPECT_EQ(as_user("rmx", {"-r", "---presume-input-tty", "t"}),
                  (Result{0, "", "rmx: remove write-protected regular empty file 't/protected'? "}))
            << host.name;
    }
}

}  // namespace
}  // namespace ac::test
