// Only regular files are opened, and what cannot be examined is an error.
#include <fcntl.h>
#include <linux/loop.h>
#include <sched.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>

#include <csignal>
#include <map>
#include <thread>

#include "common/io/descriptors.h"
#include "tests/magicgrep/fixture.h"
#include "tests/support/fuse_mount.h"
#include "tests/support/sandbox.h"
#include "tests/support/terminal.h"

namespace ac::test {
namespace {

// Tells whether any of some files has been opened, under whatever name.
class OpenWatch {
  public:
    explicit OpenWatch(const Strings& paths) {
        for (const std::string& path : paths) {
            EXPECT_GE(inotify_add_watch(events_.get(), path.c_str(), IN_OPEN), 0) << path;
        }
    }
    bool saw_an_open() const { return !read_all(events_.get()).empty(); }

  private:
    UniqueFd events_{inotify_init1(IN_NONBLOCK | IN_CLOEXEC)};
};

void hide_proc() {
    if (unshare(CLONE_NEWNS) != 0 || mount("", "/", "", MS_REC | MS_PRIVATE, nullptr) != 0 ||
        mount("none", "/proc", "tmpfs", 0, nullptr) != 0) {
        _exit(126);
    }
}

class SpecialFiles : public MagicgrepTest {
  protected:
    using Prepare = std::function<void()>;

    // This host, and those that refuse the newer calls. The module runs nothing under a filter.
    static std::map<std::string, Prepare> hosts(bool also_without_proc = true) {
        std::map<std::string, Prepare> all = {{"this host", [] {}}};
        if (GetParam() == "anycall") return all;
        for (const int error : {EPERM, ENOSYS, EINVAL}) {
            all["no openat2: " + std::to_string(error)] = [=] {
                deny_system_call(SYS_openat2, error);
                if (error != EINVAL) deny_system_call(SYS_statx, error);
            };
        }
        // The sanitizers need /proc.
        if (also_without_proc && !tools_are_sanitized() && geteuid() == 0) {
            all["no /proc"] = [] {
                hide_proc();
                deny_system_call(SYS_openat2, ENOSYS);
            };
        }
        return all;
    }

    void expect_on_every_host(Command search, const Result& expected) const {
        for (const auto& [name, prepare] : hosts(!search.unprivileged)) {
            search.prepare = prepare;
            EXPECT_EQ(run(search), expected) << name;
        }
    }
};
IN_EVERY_MODE(SpecialFiles, true);

TEST_P(SpecialFiles, NoneIsOpenedInAListOrAWalkOrAsAnOperand) {
    const Terminal terminal;
    dir.file("d/a", script);
    dir.fifo("d/fifo");
    dir.symlink("d/pipe", "fifo");
    dir.symlink("d/terminal", terminal.path());
    const OpenWatch watch({dir / "d/fifo", terminal.path()});

    // Enough neighbours for the uring mode to open them from their directory.
    std::string others = "d/" + std::string(300, '/') + "fifo\n" + terminal.path() + "\nd\n";
    for (int n = 0; n < 5; n++) others += "d/fifo\nd/pipe\nd/terminal\n";
    expect_on_every_host(command(shebang + Strings{"d", "-"}, "d/a\n" + others + "d/a\n"),
                         {0, "d/a\nd/a\nd/a\n", ""});
    expect_on_every_host(command(shebang + Strings{"-v", "--devices", "d", "-"}, others),
                         {0, others, ""});
    expect_on_every_host(command(shebang + Strings{"-v", "d/fifo", "d/a", "d/terminal"}),
                         {2, "",
                          "magicgrep: d/fifo: not a regular file\n"
                          "magicgrep: d/terminal: not a regular file\n"});
    EXPECT_FALSE(watch.saw_an_open());
    close(open((dir / "d/pipe").c_str(), O_RDONLY | O_NONBLOCK));
    EXPECT_TRUE(watch.saw_an_open());
}

TEST_P(SpecialFiles, NorOneThatKeepsChangingPlacesWithARegularFile) {
    dir.file("one", script);
    dir.fifo("other");
    const OpenWatch watch({dir / "other"});
    const std::jthread swapper([&](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
            renameat2(AT_FDCWD, (dir / "one").c_str(), AT_FDCWD, (dir / "other").c_str(),
                      RENAME_EXCHANGE);
        }
    });
    std::string list;
    for (int n = 0; n < 2000; n++) list += "one\nother\n";
    for (const auto& [name, prepare] : hosts(false)) {
        Command search = command(shebang + Strings{"-c"}, list);
        search.prepare = prepare;
        const Result result = run(search);
        EXPECT_EQ(result, (Result{0, result.out, ""})) << name;
        EXPECT_FALSE(watch.saw_an_open()) << name;
    }
}

TEST_P(SpecialFiles, EveryHostGivesTheSameErrors) {
    const Many made = many(200);
    dir.file("secret", script, 0);
    dir.symlink("loop", "loop");
    Command as_user = command(shebang, "secret\ngone\nloop\nf0/\n" + made.list);
    as_user.unprivileged = true;
    expect_on_every_host(as_user, {2, made.matches,
                                   "magicgrep: secret: Permission denied\n"
                                   "magicgrep: gone: No such file or directory\n"
                                   "magicgrep: loop: Too many levels of symbolic links\n"
                                   "magicgrep: f0/: Not a directory\n"});
}

TEST_P(SpecialFiles, EveryHostKeepsWithinALowDescriptorLimit) {
    const Many made = many(1000);
    for (const auto& [name, prepare] : hosts()) {
        for (const rlim_t limit : {8, 20, 64}) {
            Command limited = command(shebang + Strings{"--threads=8", "--chunk=70"}, made.list);
            limited.prepare = [&, first = prepare] {
                first();
                set_limit(RLIMIT_NOFILE, limit);
            };
            EXPECT_EQ(run(limited), (Result{0, made.matches, ""})) << name << ", " << limit;
        }
    }
}

TEST_P(SpecialFiles, ABlockDeviceIsReadOnlyIfAskedFor) {
    if (geteuid() != 0) GTEST_SKIP() << "only root can make a block device";
    dir.file("image", script + std::string(4096, '\0'));
    const UniqueFd image(open((dir / "image").c_str(), O_RDONLY | O_CLOEXEC));
    if (access("/dev/loop-control", F_OK) != 0) run({.argv = {"/sbin/modprobe", "loop"}});
    const UniqueFd control(open("/dev/loop-control", O_RDWR | O_CLOEXEC));
    ASSERT_TRUE(control) << "the kernel has no loop devices";
    const loop_config config = {.fd = static_cast<__u32>(image.get()),
                                .info = {.lo_flags = LO_FLAGS_AUTOCLEAR}};
    UniqueFd loop;
    do {
        const std::string name =
            "/dev/loop" + std::to_string(ioctl(control.get(), LOOP_CTL_GET_FREE));
        loop.reset(open(name.c_str(), O_RDONLY | O_CLOEXEC));
    } while (ioctl(loop.get(), LOOP_CONFIGURE, &config) != 0 && errno == EBUSY);
    struct stat status{};
    ASSERT_EQ(fstat(loop.get(), &status), 0);

    // The directory's own mount may allow no devices.
    enter_mount_namespace();
    dir.directory("d");
    ASSERT_EQ(mount("none", (dir / "d").c_str(), "tmpfs", 0, nullptr), 0);
    EXPECT_EQ(mknod((dir / "d/disk").c_str(), S_IFBLK | 0600, status.st_rdev), 0);
    EXPECT_EQ(mknod((dir / "d/zero").c_str(), S_IFCHR | 0600, makedev(1, 5)), 0);
    const OpenWatch disk({dir / "d/disk"});
    const OpenWatch zero({dir / "d/zero"});
    const Strings arguments = shebang + Strings{"--hex=00", "d", "d/disk", "-"};

    expect_on_every_host(
        command(arguments, "d/zero\nd/disk\n"),
        {2, "", "magicgrep: d/disk: is a block device; to read it, use --devices\n"});
    EXPECT_FALSE(disk.saw_an_open());
    expect_on_every_host(command(arguments + Strings{"--devices"}, "d/zero\nd/disk\n"),
                         {0, "d/disk\nd/disk\nd/disk\n", ""});
    EXPECT_EQ(call({"--devices", "--type=iso", "d/disk"}), (Result{1, "", ""}));
    EXPECT_FALSE(zero.saw_an_open());
    EXPECT_EQ(umount2((dir / "d").c_str(), MNT_DETACH), 0);
}

TEST_P(SpecialFiles, ALeaseIsWaitedFor) {
    dir.file("leased", script);
    for (const auto& [name, prepare] : hosts()) {
        const UniqueFd file(open((dir / "leased").c_str(), O_RDWR | O_CLOEXEC));
        ASSERT_EQ(fcntl(file.get(), F_SETSIG, SIGURG), 0);  // which is ignored
        ASSERT_EQ(fcntl(file.get(), F_SETLEASE, F_WRLCK), 0) << name;
        Command search = command(shebang + Strings{"leased"});
        search.prepare = prepare;
        Dialogue talk(search);
        for (int n = 0; n < 10'000 && fcntl(file.get(), F_GETLEASE) == F_WRLCK; n++) usleep(1000);
        usleep(10'000);
        EXPECT_EQ(fcntl(file.get(), F_SETLEASE, F_UNLCK), 0);
        EXPECT_EQ(talk.end(), (Result{0, "leased\n", ""})) << name;
    }
}

TEST_P(SpecialFiles, EntriesOfUnknownTypeAndLongNames) {
    REQUIRE_FUSE();
    const FuseMount fuse(dir.path(), {.no_types = true, .failing = "bad"});
    const std::string name = long_name("name", fuse.max_name());
    fuse.backing().file("broken/bad/a", script);
    dir.fifo("d/fifo");
    const UniqueFd parent(open((dir / "d").c_str(), O_PATH));
    EXPECT_EQ(
        write_all(UniqueFd(openat(parent.get(), name.c_str(), O_WRONLY | O_CREAT, 0644)).get(),
                  script),
        0);
    const OpenWatch watch({dir / "d/fifo"});
    expect_on_every_host(command(shebang + Strings{"d", "broken"}),
                         {2, "d/" + name + "\n", "magicgrep: broken/bad: Input/output error\n"});
    EXPECT_FALSE(watch.saw_an_open());
}

TEST_P(SpecialFiles, ADirectoryThatIsNotEnteredIsAnError) {
    if (geteuid() != 0) GTEST_SKIP() << "only root can mount";
    dir.file("d/a", script);
    dir.directory("d/again");
    enter_mount_namespace();
    ASSERT_EQ(mount((dir / "d").c_str(), (dir / "d/again").c_str(), "", MS_BIND, nullptr), 0);
    EXPECT_EQ(call(shebang + Strings{"d"}),
              (Result{2, "d/a\n", "magicgrep: d/again: recursive directory loop\n"}));
    EXPECT_EQ(umount2((dir / "d/again").c_str(), MNT_DETACH), 0);
}

}  // namespace
}  // namespace ac::test
