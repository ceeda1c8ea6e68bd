// A run that sleeps, is interrupted, or loses what it stands on.
#include <fcntl.h>
#include <sched.h>
#include <sys/fanotify.h>
#include <sys/file.h>
#include <sys/mount.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>

#include "tests/kernel/holds.h"

namespace ac::test {
namespace {

using Runs = KernelTest;

// SA_RESTART would hide an ioctl that restarted.
void catch_signal(int number) {
    struct sigaction action{};
    action.sa_handler = [](int) {};
    action.sa_flags = SA_RESTART;
    ASSERT_EQ(sigaction(number, &action, nullptr), 0);
}

auto open_descriptors() {
    return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
}

// With one thread, the VFS holds no reference on the device during the ioctl. A lock lasts exactly
// as long as its open file does, so it shows when that is released.
TEST_F(Runs, ARunThatClosesItsOwnDeviceKeepsItUntilItReturns) {
    const ac_program program = register_test_program("close_then_open");
    dir.fifo("fifo");
    const pid_t child = start_child([&] {
        const Pinned<vector_window> job;
        request_opens(*job, {dir / "fifo"});
        job->items[0].fd = job.device.fd();
        ASSERT_EQ(flock(job.device.fd(), LOCK_EX), 0);
        EXPECT_EQ(job.run(program), (Outcome{.kernel_calls = 2}));
        EXPECT_EQ(job->items[0].closed, 0);
        EXPECT_EQ(job->items[0].fd, job.device.fd()) << "the number was free again";
        EXPECT_EQ(module_info().windows, 0);
    });
    EXPECT_TRUE(eventually([&] { return module_info().runs == 1 && state_of(child) == 'S'; }));
    EXPECT_EQ(flock(Device().fd(), LOCK_EX | LOCK_NB), -1);
    EXPECT_EQ(module_info().windows, 1);

    const UniqueFd writer(open((dir / "fifo").c_str(), O_RDWR));
    EXPECT_EQ(finish(child), 0);
    EXPECT_EQ(flock(Device().fd(), LOCK_EX | LOCK_NB), 0);
}

TEST_F(Runs, ARunOutlivesTheUnpinningOfItsWindow) {
    BlockedRun blocked(dir);
    EXPECT_EQ(control(blocked.job.device.fd(), ANYCALL_UNPIN, &blocked.job.id), 0);
    EXPECT_EQ(module_info().windows, 1);
    blocked.release();
    EXPECT_EQ(blocked.join(), (Outcome{.kernel_calls = 3}));
    EXPECT_EQ(blocked.job->next, 3);
    EXPECT_EQ(module_info().windows, 0);
}

TEST_F(Runs, ABlockedRunDoesNotStallCpuOfflining) {
    const auto switch_cpu = [](const std::string& state) {
        return Command{{"sh", "-c", "echo " + state + " >/sys/devices/system/cpu/cpu1/online"}};
    };
    BlockedRun blocked(dir, [] {
        cpu_set_t only{};
        CPU_SET(1, &only);
        EXPECT_EQ(sched_setaffinity(0, sizeof only, &only), 0);
    });
    // It stays where it sleeps. The kernel would warn if it woke with no CPU to run on.
    cpu_set_t all{};
    ASSERT_EQ(sched_getaffinity(0, sizeof all, &all), 0);
    ASSERT_EQ(sched_setaffinity(blocked.task(), sizeof all, &all), 0);

    // Offlining waits for an RCU grace period as well as for the CPU's tasks.
    Background offlining(switch_cpu("0"));
    EXPECT_TRUE(eventually([&] { return state_of(offlining.pid()) == 'Z'; }));
    EXPECT_EQ(module_info().runs, 1);

    blocked.release();
    EXPECT_EQ(blocked.join(), (Outcome{.kernel_calls = 3}));
    EXPECT_EQ(offlining.finish(), Result{});
    EXPECT_EQ(run(switch_cpu("1")), Result{});
}

TEST_F(Runs, AnInterruptedCallIsMadeAgainByTheNextRun) {
    in_child([&] {
        catch_signal(SIGUSR1);
        BlockedRun blocked(dir);
        const auto before = open_descriptors();
        const int first = blocked.job->items[0].fd;
        ASSERT_EQ(tgkill(getpid(), blocked.task(), SIGUSR1), 0);
        // Had the program seen ERESTARTSYS, it would have taken that for the item's result.
        EXPECT_EQ(blocked.join(), (Outcome{.result = AC_AGAIN, .kernel_calls = 2}));
        EXPECT_EQ(blocked.job->next, 1);
        EXPECT_EQ(blocked.job->items[1].fd, -1);

        blocked.release();
        EXPECT_EQ(blocked.job.run(vector_open_program), (Outcome{.kernel_calls = 2}));
        EXPECT_EQ(blocked.job->items[0].fd, first);
        EXPECT_GE(blocked.job->items[1].fd, 0);
        EXPECT_GE(blocked.job->items[2].fd, 0);
        EXPECT_EQ(open_descriptors(), before + 3) << "two items and the FIFO's writer";
    });
}

// This open fails late, and the kernel leaves its file to be freed on the way back to user space.
TEST_F(Runs, DeferredWorkDoesNotStopARun) {
    const Pinned<vector_window> job;
    request_opens(*job, {"/dev/null", "/dev/null"});
    job->flags |= O_DIRECT;
    EXPECT_EQ(job.run(vector_open_program), (Outcome{.kernel_calls = 2}));
    EXPECT_EQ(job->items[0].fd, -EINVAL);
}

// An overlay's close does the same with the real file.
TEST_F(Runs, ClosingAnOverlaysFilesDoesNotStopARun) {
    for (const char* name : {"lower/file", "upper/.keep", "work/.keep", "merged/.keep"}) {
        dir.file(name, "");
    }
    in_child([&] {
        ASSERT_EQ(unshare(CLONE_NEWNS), 0);
        ASSERT_EQ(chdir(dir.path().c_str()), 0);
        ASSERT_EQ(
            mount("none", "merged", "overlay", 0, "lowerdir=lower,upperdir=upper,workdir=work"), 0);
        const Pinned<vector_window> job;
        request_opens(*job, Strings(3, "merged/file"));
        EXPECT_EQ(job.run(vector_open_program), (Outcome{.kernel_calls = 3}));
        job->next = 0;
        EXPECT_EQ(job.run(vector_close_program), (Outcome{.kernel_calls = 3}));
    });
}

TEST_F(Runs, ASignalStopsARunAfterThePresentItem) {
    const Scripts files(dir, 10);
    in_child([&] {
        catch_signal(SIGUSR1);
        const Pinned<vector_window> job;
        request_opens(*job, files.paths);
        Gate gate(files.paths[3], FAN_OPEN_PERM);
        std::thread sender([&, runner = gettid()] {
            EXPECT_TRUE(gate.await_arrival());
            tgkill(getpid(), runner, SIGUSR1);
            gate.open();
        });
        EXPECT_EQ(job.run(vector_open_program), (Outcome{.result = AC_AGAIN, .kernel_calls = 4}));
        sender.join();
        EXPECT_EQ(job->next, 4);

        EXPECT_EQ(job.run(vector_open_program), (Outcome{.kernel_calls = 6}));
        for (size_t index = 0; index < files.paths.size(); index++) {
            const std::string link = "/proc/self/fd/" + std::to_string(job->items[index].fd);
            EXPECT_EQ(std::filesystem::read_symlink(link), files.paths[index]);
        }
    });
}

}  // namespace
}  // namespace ac::test
