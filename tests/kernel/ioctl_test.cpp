// Who may ask what of /dev/anycall, and what it says to nonsense.
#include <bpf/bpf.h>
#include <sys/mman.h>

#include <cstring>

#include "bpf/getpid.h"
#include "tests/kernel/fixture.h"

namespace ac::test {
namespace {

class Ioctl : public KernelTest {
  protected:
    void SetUp() override {
        KernelTest::SetUp();
        if (!HasFatalFailure()) device_.emplace();
    }
    void TearDown() override {
        device_.reset();
        KernelTest::TearDown();
    }

    template <typename Argument>
    int ask(unsigned long request, Argument argument) const {
        return control(fd(), request, &argument);
    }
    int fd() const { return device_->fd(); }

  private:
    std::optional<Device> device_;
};

TEST_F(Ioctl, OnlyRootRegistersAndUnregisters) {
    const admin::Verified program = verify_test_program("admission");
    const anycall_register request = {.id = program.id, .program_fd = program.fd.get()};
    // Root opened the device, and that must not count.
    in_child([&] {
        drop_privileges();
        EXPECT_EQ(try_install(fd(), request), EPERM);
        EXPECT_EQ(try_install(fd(), {program_id("magic", 0), -1}), EPERM);
        // Nor does being root in a user namespace.
        ASSERT_EQ(unshare(CLONE_NEWUSER), 0);
        EXPECT_EQ(try_install(fd(), request), EPERM);
        EXPECT_EQ(try_install(fd(), {program_id("magic", 0), -1}), EPERM);
    });
    EXPECT_EQ(ask(ANYCALL_FIND, program.id), ENOENT);
    EXPECT_EQ(try_install(fd(), request), 0);
    in_child([] {
        drop_privileges();
        EXPECT_EQ(Pinned<char>().run({"admission", 1}), (Outcome{.result = 42}));
    });
    EXPECT_EQ(try_install(fd(), {program.id, -1}), 0);
    EXPECT_EQ(ask(ANYCALL_FIND, program.id), ENOENT);
    EXPECT_EQ(try_install(fd(), {program.id, -1}), 0) << "nothing to remove";
}

TEST_F(Ioctl, UnknownRequests) {
    std::array<char, page> argument{};
    for (const unsigned long request : std::initializer_list<unsigned long>{
             _IO(ANYCALL_IOC_TYPE, 0x7f), _IOR('x', 0x80, anycall_info),
             _IOR(ANYCALL_IOC_TYPE, 0x80, uint32_t), _IOWR(ANYCALL_IOC_TYPE, 0x87, argument),
             // The retired ones.
             _IOW(ANYCALL_IOC_TYPE, 0x81, anycall_register),
             _IOW(ANYCALL_IOC_TYPE, 0x82, anycall_program_id),
             _IOWR(ANYCALL_IOC_TYPE, 0x85, anycall_pin)}) {
        EXPECT_EQ(control(fd(), request, argument.data()), ENOTTY) << std::hex << request;
    }
}

TEST_F(Ioctl, ArgumentsOutOfReach) {
    for (const unsigned long request :
         {ANYCALL_INFO, ANYCALL_LIST, ANYCALL_FIND, ANYCALL_UNPIN, ANYCALL_RUN, ANYCALL_INSTALL,
          ANYCALL_PIN_FOR, ANYCALL_STATS}) {
        EXPECT_EQ(control(fd(), request, nullptr), EFAULT) << std::hex << request;
    }
}

TEST_F(Ioctl, BadRegistrations) {
    const admin::Verified program = verify_test_program("admission");
    const auto enter = [&](std::string_view name, int program_fd, uint32_t reserved = 0) {
        return try_install(fd(), {program_id(name, 1), program_fd, reserved});
    };
    for (const std::string& name :
         Strings{"", "Capital", "a b", std::string("a\0b", 3), std::string(32, 'a')}) {
        EXPECT_EQ(enter(name, program.fd.get()), EINVAL) << name;
    }
    EXPECT_EQ(enter("good", program.fd.get(), 1), EINVAL);
    EXPECT_EQ(enter("good", -2), EBADF);
    EXPECT_EQ(enter("good", fd()), EINVAL);

    const std::array<bpf_insn, 2> nothing = {{{BPF_ALU64 | BPF_MOV | BPF_K}, {BPF_JMP | BPF_EXIT}}};
    const UniqueFd filter(bpf_prog_load(BPF_PROG_TYPE_SOCKET_FILTER, nullptr, "GPL", nothing.data(),
                                        nothing.size(), nullptr));
    ASSERT_TRUE(filter);
    EXPECT_EQ(enter("good", filter.get()), EINVAL);
    EXPECT_EQ(enter(std::string(31, 'a'), program.fd.get()), 0);
}

TEST_F(Ioctl, BadLookUps) {
    const uint32_t count = module_info().programs;
    EXPECT_EQ(ask(ANYCALL_LIST, anycall_list{.index = count - 1}), 0);
    EXPECT_EQ(ask(ANYCALL_LIST, anycall_list{.index = count}), ENOENT);
    EXPECT_EQ(ask(ANYCALL_LIST, anycall_list{.reserved = 1}), EINVAL);
    EXPECT_EQ(ask(ANYCALL_FIND, program_id("getpid", getpid_program.hash)), 0);
    EXPECT_EQ(ask(ANYCALL_FIND, program_id("getpid", getpid_program.hash + 1)), ESTALE);
    EXPECT_EQ(ask(ANYCALL_FIND, program_id(std::string(32, 'a'), 0)), ENOENT);
    EXPECT_EQ(ask(ANYCALL_STATS, anycall_stats{program_id("absent", 0)}), ENOENT);
    EXPECT_EQ(ask(ANYCALL_STATS, anycall_stats{.id = program_id("magic", 0), .reserved = {1}}),
              EINVAL);
}

TEST_F(Ioctl, BadPins) {
    const Window window(2 * page);
    const auto address = reinterpret_cast<uintptr_t>(window.data());
    const auto pin = [&](const anycall_pin& range) {
        return ask(ANYCALL_PIN_FOR, pin_request(range));
    };
    EXPECT_EQ(pin({address, 0}), EINVAL);
    EXPECT_EQ(pin({address + 1, page}), EINVAL);
    EXPECT_EQ(pin({address, page + 1}), EINVAL);
    EXPECT_EQ(pin({address, ANYCALL_MAX_WINDOW + page}), EINVAL);
    EXPECT_EQ(pin({address, (1ULL << 32) + page}), EINVAL);
    EXPECT_EQ(pin({address, page, 0, 1}), EINVAL);
    EXPECT_EQ(pin({0, page}), EFAULT);
    EXPECT_EQ(pin({0xffff888000000000, page}), EFAULT);
    // The third page is the window's guard.
    EXPECT_EQ(pin({address, 3 * page}), EFAULT);

    // A read-only window, and then a good one whose number cannot be written back.
    *static_cast<anycall_pin_for*>(window.data()) = pin_request({address + page, page});
    ASSERT_EQ(mprotect(window.data(), page, PROT_READ), 0);
    EXPECT_EQ(pin({address, page}), EFAULT);
    EXPECT_EQ(control(fd(), ANYCALL_PIN_FOR, window.data()), EFAULT);

    EXPECT_EQ(module_info().windows, 0);
    EXPECT_THAT(read_file("/proc/self/status"), testing::ContainsRegex("VmPin:\\s+0 kB"));
}

TEST_F(Ioctl, BadRuns) {
    const Pinned<getpid_window> job;
    const int own = job.device.fd();
    EXPECT_EQ(run_on(own, getpid_program, 0).error, EINVAL);
    EXPECT_EQ(run_on(own, getpid_program, UINT32_MAX).error, EINVAL);
    EXPECT_EQ(run_on(fd(), getpid_program, job.id).error, EINVAL) << "another device's window";
    EXPECT_EQ(job.run({"absent", 1}).error, ENOENT);
    EXPECT_EQ(job.run({"getpid", getpid_program.hash + 1}).error, ESTALE);
    EXPECT_EQ(job.run(vector_open_program), (Outcome{.result = AC_NO_WINDOW}));

    anycall_run_args args = {.id = program_id("getpid", getpid_program.hash), .window = job.id};
    args.reserved = 1;
    EXPECT_EQ(control(own, ANYCALL_RUN, &args), EINVAL);
    args.reserved = 0;
    for (const uint64_t unknown : {2ULL, 1ULL << 32}) {
        args.flags = unknown;
        EXPECT_EQ(control(own, ANYCALL_RUN, &args), EINVAL);
    }

    EXPECT_EQ(job.run(getpid_program), Outcome{});
    EXPECT_EQ(control(own, ANYCALL_UNPIN, &job.id), 0);
    EXPECT_EQ(control(own, ANYCALL_UNPIN, &job.id), EINVAL);
    EXPECT_EQ(job.run(getpid_program).error, EINVAL);
}

}  // namespace
}  // namespace ac::test
