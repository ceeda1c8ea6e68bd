// The fused calls give what the plain ones give, refuse what they refuse, and are seen alike.
#include <fcntl.h>
#include <sched.h>
#include <sys/fanotify.h>
#include <sys/inotify.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <fstream>

#include "tests/kernel/fused_fixture.h"
#include "tests/kernel/holds.h"

namespace ac::test {
namespace {

INSTANTIATE_TEST_SUITE_P(Fused, EitherOpen, testing::Bool());

TEST_F(Fused, TheOpenOfRegularFilesOpensNothingElse) {
    dir.symlink("link", "file");
    dir.symlink("loop", "loop");
    dir.fifo("fifo");
    dir.symlink("pipe", "fifo");
    request.regular_only = 1;
    inside([&] {
        ASSERT_EQ(mknod("zero", S_IFCHR | 0666, 0x105), 0);
        ASSERT_EQ(mknod("disk", S_IFBLK | 0666, 0x700), 0);
        ASSERT_EQ(mknod("socket", S_IFSOCK | 0666, 0), 0);
        const std::string far = "." + std::string(300, '/');
        const int watch = inotify_init1(IN_NONBLOCK);
        ASSERT_GE(inotify_add_watch(watch, ".", IN_OPEN), 0);
        for (const int dirfd : {AT_FDCWD, request.dirfd}) {
            request.open_dirfd = dirfd;
            for (const char* name : {"fifo", "pipe", "zero", "disk", "socket", "below"}) {
                EXPECT_EQ(inspect(name, true).opened, -ANYCALL_EFTYPE) << name;
                EXPECT_EQ(inspect(far + name, true).opened, -ANYCALL_EFTYPE) << name;
            }
        }
        EXPECT_EQ(read_all(watch), "");

        EXPECT_EQ(both_ways("link"), both_fused);
        EXPECT_EQ(both_ways(far + "file"), (Seen{.held = true}));
        EXPECT_EQ(both_ways("/proc/self/cmdline"), Seen{});
        EXPECT_EQ(both_ways("loop"), (Seen{.open = ELOOP, .by_name = true}));
        EXPECT_EQ(both_ways("file/"), (Seen{ENOTDIR, ENOTDIR}));
        EXPECT_EQ(both_ways(std::string(256, 'n')), (Seen{ENAMETOOLONG, ENAMETOOLONG}));
        for (const char* name : {"", "absent"}) EXPECT_EQ(both_ways(name), (Seen{ENOENT, ENOENT}));
        request.open_dirfd = -1;
        EXPECT_EQ(both_ways("file"), (Seen{.open = EBADF, .by_name = true}));
        for (const int flags : {O_WRONLY, O_TRUNC, O_PATH, O_NOFOLLOW}) {
            request.open_flags = flags;
            EXPECT_EQ(inspect("file", true).opened, -EINVAL);
        }
    });
}

TEST_F(Fused, EachKindOfFile) {
    dir.file("empty", "");
    dir.file("huge", "");
    dir.symlink("link", "file");
    dir.symlink("broken", "absent");
    dir.symlink("loop", "loop");
    dir.fifo("fifo");
    inside([&] {
        ASSERT_EQ(truncate("huge", 1LL << 33), 0);
        ASSERT_EQ(mknod("zero", S_IFCHR | 0666, 0x105), 0);
        const timespec times[] = {{12, 34}, {56, 78}};
        ASSERT_EQ(utimensat(AT_FDCWD, "file", times, 0), 0);
        const inspect_window first = inspect("file", true);
        EXPECT_STREQ(first.bytes, "content");
        EXPECT_EQ(status_in(first).stx_atime.tv_nsec, 34);
        EXPECT_GT(status_in(inspect("file", true)).stx_atime.tv_sec, 12);

        for (const char* name : {"file", "empty", "huge", "link"}) {
            EXPECT_EQ(both_ways(name), both_fused);
        }
        EXPECT_EQ(both_ways("broken"), (Seen{.open = ENOENT, .by_name = true}));
        EXPECT_EQ(both_ways("loop"), (Seen{.open = ELOOP, .by_name = true}));
        EXPECT_EQ(both_ways("fifo"), (Seen{.read = ESPIPE, .by_name = true}));
        EXPECT_EQ(both_ways("below"), (Seen{.read = EISDIR, .by_name = true}));
        EXPECT_EQ(both_ways("zero"), (Seen{.by_name = true}));
        EXPECT_EQ(both_ways("/proc/version"), (Seen{.held = true}));
        // A regular file that kernel_read would warn of.
        EXPECT_EQ(both_ways("/proc/self/cmdline"), Seen{});
    });
}

TEST_F(Fused, OddNamesAndArguments) {
    dir.file(std::string(255, 'n'), "longest");
    inside([&] {
        EXPECT_EQ(both_ways(std::string(255, 'n')), both_fused);
        EXPECT_EQ(both_ways(std::string(256, 'n')), (Seen{ENAMETOOLONG, ENAMETOOLONG}));
        EXPECT_EQ(both_ways("." + std::string(300, '/') + "file"), Seen{});
        EXPECT_EQ(both_ways("below/file"), (Seen{.held = true}));
        EXPECT_EQ(both_ways("file/"), (Seen{ENOTDIR, ENOTDIR}));
        for (const char* name : {"", "absent"}) EXPECT_EQ(both_ways(name), (Seen{ENOENT, ENOENT}));
        for (const char* name : {".", ".."}) EXPECT_EQ(both_ways(name), (Seen{.read = EISDIR}));

        const inspect_window usual = request;
        const auto with = [&](auto inspect_window::* field, auto value) {
            request = usual;
            request.*field = value;
            return both_ways("file");
        };
        using W = inspect_window;
        EXPECT_EQ(with(&W::offset, 3), both_fused);
        EXPECT_EQ(with(&W::count, 0U), both_fused);
        EXPECT_EQ(with(&W::offset, -1), (Seen{0, 0, EINVAL, true, true}));
        EXPECT_EQ(with(&W::dirfd, -1), (Seen{.stat = EBADF, .held = true}));
        EXPECT_EQ(with(&W::dirfd, open("file", O_RDONLY)), (Seen{.stat = ENOTDIR, .held = true}));
        EXPECT_EQ(with(&W::dirfd, open(".", O_PATH)), (Seen{.held = true}));
        EXPECT_EQ(with(&W::stat_flags, 0), (Seen{.held = true}));
        EXPECT_EQ(with(&W::stat_mask, ~0U), (Seen{.stat = EINVAL, .held = true}));
        EXPECT_EQ(with(&W::open_dirfd, open("below", O_PATH)), both_fused);
        EXPECT_EQ(with(&W::open_flags, O_PATH), (Seen{.read = EBADF, .by_name = true}));
    });
}

TEST_P(EitherOpen, AnOpenFileHasAStatusAndAPosition) {
    dir.file("covered", "");
    request.stats_and_reads = 1;
    request.offset = 3;
    inside([&] {
        ASSERT_EQ(unshare(CLONE_NEWNS), 0);
        ASSERT_EQ(mount("file", "covered", nullptr, MS_BIND, nullptr), 0);
        request.dirfd = open(".", O_RDONLY);
        EXPECT_EQ(both_ways("file"), both_fused);
        const inspect_window seen = inspect("file", true);
        EXPECT_STREQ(seen.bytes, "tent");
        EXPECT_EQ(status_in(seen, true).stx_size, 7);

        EXPECT_EQ(both_ways("covered"), (Seen{.held = true}));
        EXPECT_NE(status_in(inspect("covered", true), true).stx_attributes & STATX_ATTR_MOUNT_ROOT,
                  0);
        // This one gets a descriptor.
        EXPECT_EQ(both_ways("/proc/self/cmdline"), Seen{});
        request.count = UINT64_MAX;
        EXPECT_EQ(inspect("file", true).read, -EFAULT);
    });
}

// The VM has the host's files through virtiofs.
TEST_P(EitherOpen, AFileOnFuseGetsADescriptor) {
    inside([&] { EXPECT_EQ(both_ways(tool("magicgrep")), Seen{}); });
}

TEST_P(EitherOpen, PermissionsAndAUserNamespace) {
    dir.file("secret", "", 0600);
    dir.directory("below", 0744);
    inside([&] {
        ASSERT_EQ(chown("file", nobody, nobody), 0);
        drop_privileges();
        EXPECT_EQ(both_ways("secret"), (Seen{.open = EACCES, .by_name = true}));

        ASSERT_EQ(prctl(PR_SET_DUMPABLE, 1), 0);
        ASSERT_EQ(unshare(CLONE_NEWUSER), 0);
        std::ofstream("/proc/self/uid_map") << "7 65534 1";
        EXPECT_EQ(both_ways("file"), both_fused);
        EXPECT_EQ(status_in(inspect("file", true)).stx_uid, 7);

        request.dirfd = request.open_dirfd = open("below", O_RDONLY);
        EXPECT_EQ(both_ways("file"), (Seen{EACCES, EACCES}));
    });
}

TEST_P(EitherOpen, ALandlockRuleAndAChroot) {
    dir.symlink("below/up", "../../file");
    dir.symlink("below/absolute", "/file");
    inside([&] {
        confine_to("below");
        EXPECT_EQ(both_ways("file"), (Seen{.open = EACCES, .by_name = true}));
        EXPECT_EQ(both_ways("below/file"), (Seen{.held = true}));

        ASSERT_EQ(chroot("below"), 0);
        ASSERT_EQ(chdir("/"), 0);
        request.dirfd = open(".", O_RDONLY);
        for (const char* name : {"up", "absolute", "../file"}) {
            EXPECT_TRUE(both_ways(name).held);
            EXPECT_STREQ(inspect(name, true).bytes, "other");
        }
        if (!GetParam()) {
            EXPECT_EQ(both_ways(".."), (Seen{.read = EISDIR}));
        }
    });
}

TEST_P(EitherOpen, MountPointsAndMountFlags) {
    dir.file("covered", "");
    inside([&] {
        ASSERT_EQ(unshare(CLONE_NEWNS), 0);
        request.dirfd = open(".", O_RDONLY);
        ASSERT_EQ(mount("file", "covered", nullptr, MS_BIND, nullptr), 0);
        ASSERT_EQ(mount("none", "below", "tmpfs", MS_NODEV | MS_NOSYMFOLLOW, nullptr), 0);
        ASSERT_EQ(mknod("below/zero", S_IFCHR | 0666, 0x105), 0);
        ASSERT_EQ(symlink("../file", "below/link"), 0);

        EXPECT_EQ(both_ways("covered"), (Seen{.held = true}));
        EXPECT_EQ(both_ways("below/link"), (Seen{.open = ELOOP}));
        if (GetParam()) return;
        EXPECT_EQ(both_ways("below"), (Seen{.read = EISDIR}));
        EXPECT_NE(status_in(inspect("below", true)).stx_attributes & STATX_ATTR_MOUNT_ROOT, 0);
        EXPECT_EQ(both_ways("below/zero"), (Seen{.open = EACCES}));
    });
}

TEST_P(EitherOpen, InotifySeesTheSameEventsEvenIfTheProgramNeverCloses) {
    inside([&] {
        const int watch = inotify_init1(IN_NONBLOCK);
        ASSERT_GE(inotify_add_watch(watch, "file", IN_ALL_EVENTS), 0);
        const auto events_of = [&](bool fused) {
            EXPECT_EQ(inspect("file", fused).opened == ANYCALL_HELD_FD, fused);
            std::vector<uint32_t> masks;
            for (inotify_event event{}; read(watch, &event, sizeof event) > 0;) {
                masks.push_back(event.mask);
            }
            return masks;
        };
        const std::vector<uint32_t> expected = {IN_OPEN, IN_ACCESS, IN_CLOSE_NOWRITE};
        EXPECT_EQ(events_of(false), expected);
        EXPECT_EQ(events_of(true), expected);
        request.stats_and_reads = 1;
        EXPECT_EQ(events_of(true), expected);
        request.leaves_open = 1;
        EXPECT_EQ(events_of(true), expected);
    });
}

TEST_P(EitherOpen, ACloseDropsTheCallersLocksOnTheFile) {
    inside([&] {
        const UniqueFd file(open("file", O_RDWR));
        const auto is_locked = [&] {
            struct flock other = {.l_type = F_WRLCK};
            EXPECT_EQ(fcntl(file.get(), F_OFD_GETLK, &other), 0);
            return other.l_type != F_UNLCK;
        };
        for (const bool fused : {false, true}) {
            ASSERT_EQ(lockf(file.get(), F_LOCK, 0), 0);
            EXPECT_TRUE(is_locked());
            EXPECT_EQ(inspect("file", fused).opened == ANYCALL_HELD_FD, fused);
            EXPECT_FALSE(is_locked());
        }
    });
}

TEST_P(EitherOpen, FanotifyCanDenyTheOpenOrTheRead) {
    inside([&] {
        const auto denying = [&](uint64_t event) {
            const UniqueFd group(fanotify_init(FAN_CLASS_CONTENT, O_RDONLY));
            EXPECT_EQ(fanotify_mark(group.get(), FAN_MARK_ADD, event, AT_FDCWD, "file"), 0);
            const pid_t judge = start_child([&] {
                for (int way = 0; way < 2; way++) {
                    fanotify_event_metadata asked{};
                    ASSERT_GT(read(group.get(), &asked, sizeof asked), 0);
                    const fanotify_response answer = {asked.fd, FAN_DENY};
                    ASSERT_GT(write(group.get(), &answer, sizeof answer), 0);
                }
            });
            const Seen seen = both_ways("file");
            EXPECT_EQ(finish(judge), 0);
            return seen;
        };
        EXPECT_EQ(denying(FAN_OPEN_PERM), (Seen{.open = EPERM, .by_name = true}));
        EXPECT_EQ(denying(FAN_ACCESS_PERM), (Seen{0, 0, EPERM, true, true}));
    });
}

TEST_F(Fused, AHeldFileNeedsNoDescriptorAndReadsOnlyIntoTheWindow) {
    inside([&] {
        set_limit(RLIMIT_NOFILE, 0);
        EXPECT_EQ(inspect("file", false).opened, -EMFILE);
        EXPECT_STREQ(inspect("file", true).bytes, "content");
        EXPECT_EQ(inspect("below", true).opened, -EMFILE);

        request.count = page - offsetof(inspect_window, bytes);
        EXPECT_EQ(inspect("file", true).read, 7);
        for (const uint64_t count : {uint64_t{request.count + 1}, UINT64_MAX}) {
            request.count = count;
            EXPECT_EQ(inspect("file", true).read, -EFAULT);
        }
    });
}

TEST_P(EitherOpen, EachNeedsThePlainCallsGrant) {
    const auto without = [](anycall_call call) {
        anycall_grant grant = full_grant;
        grant.calls &= ~(1ULL << call);
        grant.flags = 0;
        return grant;
    };
    inside([&] { EXPECT_EQ(both_ways("file"), (Seen{.stat = EPERM, .held = true})); },
           without(ANYCALL_NR_statx));
    inside([&] { EXPECT_EQ(both_ways("file"), (Seen{.open = EPERM, .by_name = true})); },
           without(ANYCALL_NR_openat));
    inside(
        [&] {
            EXPECT_EQ(both_ways("file"), (Seen{0, 0, EPERM, true, true}));
            request.open_flags = O_RDONLY | O_TRUNC;
            EXPECT_EQ(both_ways("file"), (Seen{.open = EPERM, .by_name = true}));
        },
        without(ANYCALL_NR_pread64));
}

// The module's table has a first place for 256 tasks' runs.
TEST_F(Fused, EachOfVeryManyRunsFindsItsOwnState) {
    constexpr unsigned count = 260;
    const ac_program program = register_test_program("inspect");
    Gate gate(dir / "file", FAN_ACCESS_PERM);
    std::vector<std::jthread> threads;
    threads.reserve(count);
    for (unsigned index = 0; index < count; index++) {
        threads.emplace_back([&] {
            const Pinned<inspect_window> job;
            *job = request;
            job->fused = 1;
            (dir / "file").copy(job->path, sizeof job->path);
            EXPECT_EQ(job.run(program), (Outcome{.kernel_calls = 4}));
            EXPECT_STREQ(job->bytes, "content");
        });
    }
    EXPECT_TRUE(eventually([] { return module_info().runs == count; }));
    gate.open();
}

}  // namespace
}  // namespace ac::test
