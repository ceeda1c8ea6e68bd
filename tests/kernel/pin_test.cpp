// Pins count against RLIMIT_MEMLOCK, and belong to one address space.
#include <bpf/libbpf.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>

#include "bpf/getpid.h"
#include "tests/kernel/holds.h"
#include "tests/support/sandbox.h"

namespace ac::test {
namespace {

using Pins = KernelTest;

constexpr size_t huge = 2 << 20;
constexpr int anonymous = MAP_PRIVATE | MAP_ANONYMOUS;

void reserve_huge_pages(int count) { std::ofstream("/proc/sys/vm/nr_hugepages") << count; }

bool is_resident(void* memory) {
    unsigned char state = 0;
    EXPECT_EQ(mincore(memory, page, &state), 0);
    return (state & 1) != 0;
}

size_t charged_bytes() {
    const std::string status = read_file("/proc/self/status");
    return std::stoul(status.substr(status.find("VmPin:") + 6)) * 1024;
}

void expect_foreign(int device, uint32_t window) {
    const Window own(page);
    EXPECT_EQ(run_on(device, getpid_program, window).error, EXDEV);
    EXPECT_EQ(try_pin(device, own.data(), page), EXDEV);
    EXPECT_EQ(control(device, ANYCALL_UNPIN, &window), EXDEV);
}

// A run would go on writing to the file after it was closed, and its file system would not know.
TEST_F(Pins, NoneIsInADiskFile) {
    ASSERT_EQ(run({.argv = {"sh", "-ec", R"(PATH=$PATH:/usr/sbin; modprobe loop; mkdir disk
                            truncate -s 4M image; mkfs.ext4 -q image; mount -o loop image disk)"},
                   .directory = dir.path()}),
              Result());
    for (const auto& [name, sharing, error] :
         {std::tuple("disk/f", MAP_SHARED, EFAULT), std::tuple("disk/f", MAP_PRIVATE, 0),
          std::tuple("in-memory", MAP_SHARED, 0)}) {
        dir.file(name, std::string(page, 'x'));
        const UniqueFd file(open((dir / name).c_str(), O_RDWR));
        void* memory = mmap(nullptr, page, PROT_READ | PROT_WRITE, sharing, file.get(), 0);
        EXPECT_EQ(try_pin(Device().fd(), memory, page), error) << name;
        munmap(memory, page);
    }
    EXPECT_EQ(run({.argv = {"umount", dir / "disk"}}), Result());
}

TEST_F(Pins, AllOfAProcessesDevicesShareItsLimit) {
    in_child([] {
        set_limit(RLIMIT_MEMLOCK, 8 * page);
        drop_privileges();
        const Window window(5 * page);
        const Device second;
        {
            const Device first;
            const uint32_t id = first.pin(window, &spare_program);
            EXPECT_EQ(try_pin(second.fd(), window.data(), 4 * page), ENOMEM);
            EXPECT_EQ(try_pin(first.fd(), window.data(), 3 * page), 0);
            EXPECT_EQ(try_pin(first.fd(), window.data(), page), ENOMEM);
            EXPECT_EQ(charged_bytes(), 8 * page);
            EXPECT_EQ(module_info().pinned_bytes, 8 * page);
            first.unpin(id);
            EXPECT_EQ(charged_bytes(), 3 * page);
        }
        EXPECT_EQ(charged_bytes(), 0);
        EXPECT_EQ(try_pin(second.fd(), window.data(), 5 * page), 0);
    });
}

TEST_F(Pins, RootIsChargedButNotLimited) {
    in_child([] {
        set_limit(RLIMIT_MEMLOCK, 0);
        const Pinned<char> job;
        EXPECT_EQ(charged_bytes(), page);
    });
}

TEST_F(Pins, APinOnPartOfAHugePageIsChargedForAllOfIt) {
    reserve_huge_pages(1);
    in_child([] {
        void* memory = mmap(nullptr, huge, PROT_READ | PROT_WRITE, anonymous | MAP_HUGETLB, -1, 0);
        ASSERT_NE(memory, MAP_FAILED);
        set_limit(RLIMIT_MEMLOCK, huge + page);
        drop_privileges();
        {
            const Device device;
            EXPECT_EQ(try_pin(device.fd(), memory, 2 * page), 0);
            EXPECT_EQ(try_pin(device.fd(), memory, page), ENOMEM);
            EXPECT_EQ(charged_bytes(), huge);
        }
        EXPECT_EQ(charged_bytes(), 0);
    });
    reserve_huge_pages(0);
}

// The caller could make the fault on the next page last for ever.
TEST_F(Pins, AHugePageIsPaidForBeforeTheNextPageIsTouched) {
    reserve_huge_pages(1);
    in_child([] {
        void* room = mmap(nullptr, 3 * huge, PROT_READ | PROT_WRITE, anonymous, -1, 0);
        char* start = static_cast<char*>(room) + (-reinterpret_cast<uintptr_t>(room) & (huge - 1));
        ASSERT_EQ(
            mmap(start, huge, PROT_READ | PROT_WRITE, anonymous | MAP_FIXED | MAP_HUGETLB, -1, 0),
            start);
        set_limit(RLIMIT_MEMLOCK, huge - page);
        drop_privileges();
        EXPECT_EQ(try_pin(Device().fd(), start + huge - page, 2 * page), ENOMEM);
        EXPECT_FALSE(is_resident(start + huge));
        EXPECT_EQ(charged_bytes(), 0);
    });
    reserve_huge_pages(0);
}

TEST_F(Pins, OnePastThePolicysLimitTouchesNoPage) {
    ASSERT_EQ(load_policy("[default]\nmax_pinned_kib = 4", {"getpid"}), Result{});
    void* memory = mmap(nullptr, 2 * page, PROT_READ | PROT_WRITE, anonymous, -1, 0);
    EXPECT_EQ(try_pin(Device().fd(), memory, 2 * page, getpid_program), EDQUOT);
    EXPECT_FALSE(is_resident(memory));
    munmap(memory, 2 * page);
}

// Each open device holds the module, and so does each MMU notifier. Earlier tests' holds may still
// be going.
TEST_F(Pins, OpeningAddsNoNotifierAndAllOfAProcessesDevicesShareOne) {
    const auto holds = [] { return std::stoi(read_file("/sys/module/anycall/refcnt")); };
    in_child([&] {
        constexpr int count = 20;
        const int before = holds();
        const std::array<Device, count> devices;
        EXPECT_LE(holds() - before, count);
        const Window window(page);
        for (const Device& device : devices) device.pin(window, &spare_program);
        EXPECT_LE(holds() - before, count + 1);
        EXPECT_EQ(module_info().windows, count);
    });
}

TEST_F(Pins, NoWindowHasTheNumberZero) {
    const Pinned<char> job;
    const uint32_t zero = 0;
    EXPECT_EQ(control(job.device.fd(), ANYCALL_UNPIN, &zero), EINVAL);
    EXPECT_NE(job.device.pin(job.window, &spare_program), 0);
}

TEST_F(Pins, EachNamesAProgram) {
    const Window window(page);
    EXPECT_THAT([&] { Device().pin(window, nullptr); },
                testing::ThrowsMessage<Unavailable>(HasSubstr("a pin needs a program")));
    EXPECT_EQ(try_pin(Device().fd(), window.data(), page, {"", 0}), ENOENT);
}

TEST_F(Pins, AForkedChildCannotUseThemAndTheParentStillCan) {
    const Pinned<getpid_window> job;
    const pid_t child = start_child([&] {
        expect_foreign(job.device.fd(), job.id);
        EXPECT_EQ(charged_bytes(), 0);
        raise(SIGSTOP);
        EXPECT_EQ(job->done, 0) << "the parent's run wrote to the child's copy";
    });
    EXPECT_TRUE(eventually([&] { return state_of(child) == 'T'; }));
    // A write while the child lives would part a copy-on-write page from its pin.
    job->count = 5;
    EXPECT_EQ(job.run(getpid_program), (Outcome{.kernel_calls = 5}));
    EXPECT_EQ(job->pid, getpid());
    kill(child, SIGCONT);
    EXPECT_EQ(finish(child), 0);
}

TEST_F(Pins, ExecDropsThemThoughTheDescriptorSurvives) {
    constexpr int kept = 9;
    const Background shell({.argv = {"sh", "-c", "kill -STOP $$"}, .prepare = [] {
                                const int device = dup2(Device().fd(), kept);
                                if (try_pin(device, aligned_alloc(page, page), page) != 0) _exit(1);
                            }});
    ASSERT_TRUE(eventually([&] { return state_of(shell.pid()) == 'T'; }));
    EXPECT_EQ(std::filesystem::read_symlink(fmt::format("/proc/{}/fd/{}", shell.pid(), kept)),
              ANYCALL_DEVICE);
    EXPECT_TRUE(eventually([] { return module_info().windows == 0; }));
}

TEST_F(Pins, APassedDescriptorNeitherWorksNorKeepsThem) {
    constexpr int passed = 99;
    const pid_t owner = start_child([] {
        const Pinned<getpid_window> job;
        dup2(job.device.fd(), passed);
        raise(SIGSTOP);
    });
    EXPECT_TRUE(eventually([&] { return state_of(owner) == 'T'; }));
    const UniqueFd process(static_cast<int>(syscall(SYS_pidfd_open, owner, 0)));
    const UniqueFd device(static_cast<int>(syscall(SYS_pidfd_getfd, process.get(), passed, 0)));
    expect_foreign(device.get(), 1);
    EXPECT_EQ(module_info().windows, 1);

    kill(owner, SIGKILL);
    EXPECT_EQ(finish(owner), 128 + SIGKILL);
    EXPECT_TRUE(eventually([] { return module_info().windows == 0; }));
    expect_foreign(device.get(), 1);
}

TEST_F(Pins, AnUnmappedWindowStaysChargedAndSparesItsSuccessor) {
    in_child([] {
        const Pinned<getpid_window> job;
        job->count = 5;
        ASSERT_EQ(munmap(job.window.data(), page), 0);
        ASSERT_EQ(mmap(job.window.data(), page, PROT_READ | PROT_WRITE,
                       anonymous | MAP_FIXED | MAP_POPULATE, -1, 0),
                  job.window.data());
        EXPECT_EQ(job.run(getpid_program), (Outcome{.kernel_calls = 5}));
        EXPECT_EQ(job->done, 0);
        EXPECT_EQ(charged_bytes(), page);
    });
}

TEST_F(Pins, KernelCallsFaultOnAnUnmappedWindow) {
    in_child([&] {
        const Pinned<vector_window> job;
        request_opens(*job, {dir.path()});
        const int next_free = UniqueFd(dup(0)).get();
        ASSERT_EQ(munmap(job.window.data(), job.window.size()), 0);
        EXPECT_EQ(job.run(vector_open_program), (Outcome{.kernel_calls = 1}));
        EXPECT_EQ(fcntl(next_free, F_GETFD), -1);
    });
}

TEST_F(Pins, AreFencedOnBothSidesInTheKernel) {
    const std::unique_ptr<bpf_object, decltype(&bpf_object__close)> object(
        bpf_object__open(test_object("fences").c_str()), bpf_object__close);
    ASSERT_EQ(bpf_object__load(object.get()), 0);
    const anycall_register request = {
        program_id("fences", 1), bpf_program__fd(bpf_object__next_program(object.get(), nullptr))};
    const Pinned<uint64_t> job;
    ASSERT_EQ(try_install(job.device.fd(), request), 0);
    EXPECT_EQ(job.run({"fences", 1}), (Outcome{.result = 0b0110}));

    // Both fences are the window's own, so no neighbour can move in.
    const std::string pointers = "/proc/sys/kernel/kptr_restrict";
    const std::string usual = read_file(pointers);
    std::ofstream(pointers) << 1;
    EXPECT_THAT(read_file("/proc/vmallocinfo"),
                HasSubstr(fmt::format("{:#x}-{:#x} ", *job - page, *job + 2 * page)));
    std::ofstream(pointers) << usual;
}

TEST_F(Pins, AKillEndsARunThatWouldLastForAges) {
    const pid_t child = start_child([] {
        const Pinned<getpid_window> job;
        job->count = UINT64_MAX;
        while (job.run(getpid_program).result == AC_AGAIN) {
        }
    });
    EXPECT_TRUE(eventually([] { return module_info().runs == 1; }));
    kill(child, SIGKILL);
    EXPECT_EQ(finish(child), 128 + SIGKILL);
    EXPECT_EQ(module_info().runs, 0);
    EXPECT_TRUE(eventually([] { return module_info().pinned_bytes == 0; }));
}

Command search_under_limit(const Scripts& scripts, rlim_t bytes, const Strings& options) {
    Command command = scripts.search(options);
    command.unprivileged = true;
    command.prepare = [bytes] { set_limit(RLIMIT_MEMLOCK, bytes); };
    return command;
}

TEST_F(Pins, MagicgrepMakesDoWithTheWindowsThatFit) {
    const Scripts scripts(dir, 300);
    for (const char* mode : {"--mode=auto", "--mode=anycall"}) {
        const Result result =
            run(search_under_limit(scripts, 512 << 10, {mode, "--threads=32", "--chunk=4"}));
        EXPECT_EQ(result.status, 0);
        EXPECT_EQ(result.out, scripts.matches);
        EXPECT_THAT(result.err, HasSubstr("mode=anycall"));
    }
}

TEST_F(Pins, MagicgrepFallsBackWhenNoneFits) {
    const Scripts scripts(dir, 10);
    const Result automatic = run(search_under_limit(scripts, 0, {}));
    EXPECT_EQ(automatic.status, 0);
    EXPECT_EQ(automatic.out, scripts.matches);
    EXPECT_THAT(automatic.err, AllOf(HasSubstr("cannot pin"), Not(HasSubstr("mode=anycall"))));

    const Result asked = run(search_under_limit(scripts, 0, {"--mode=anycall"}));
    EXPECT_EQ(asked.status, 2);
    EXPECT_THAT(asked.err, HasSubstr("RLIMIT_MEMLOCK"));
}

}  // namespace
}  // namespace ac::test
