// How libanycall's jobs share the kernel, and what they do when they lose it.
#include <array>
#include <atomic>
#include <filesystem>
#include <memory>
#include <thread>

#include "libanycall/files.h"
#include "libanycall/runtime.h"
#include "tests/kernel/fixture.h"

namespace ac::test {
namespace {

class JobTest : public KernelTest {
  protected:
    using Job = std::unique_ptr<ac_job, decltype(&ac_job_close)>;

    // What the call returns, and its item's result.
    static std::array<int, 2> close_nothing(const Job& job) {
        const int fd = -1;
        int result = 0;
        const int returned = ac_vector_close(job.get(), &fd, 1, &result);
        return {returned, result};
    }
};

class LostKernel : public JobTest {
  protected:
    static Job start(ac_mode mode) {
        ac_obstacle obstacle;
        Job job(ac_job_open(&vector_close_program, mode, &obstacle), ac_job_close);
        EXPECT_EQ(ac_job_mode(job.get()), AC_KERNEL);
        return job;
    }

    void expect_both_to_say(const std::string& cause) const {
        EXPECT_EQ(close_nothing(automatic), (std::array{0, -EBADF}));
        EXPECT_EQ(ac_job_mode(automatic.get()), AC_NATIVE);
        EXPECT_EQ(close_nothing(demanded), (std::array{-ECANCELED, -ECANCELED}));
        EXPECT_EQ(ac_job_mode(demanded.get()), AC_KERNEL);
        for (const ac_job* job : {automatic.get(), demanded.get()}) {
            EXPECT_THAT(ac_job_obstacle(job)->cause, HasSubstr(cause));
        }
    }

    void SetUp() override {
        KernelTest::SetUp();
        automatic = start(AC_AUTO);
        demanded = start(AC_KERNEL);
    }

    void TearDown() override {
        automatic.reset();
        demanded.reset();
        KernelTest::TearDown();
    }

    Job automatic{nullptr, ac_job_close};
    Job demanded{nullptr, ac_job_close};
};

TEST_F(LostKernel, WithTheProgram) {
    admin::unregister_program(Device(), program_id("vector_close", 0));
    expect_both_to_say("is not registered");
    EXPECT_EQ(module_info().windows, 1) << "the native job gave up its pin";
}

TEST_F(LostKernel, InAChildWhichLeavesItsParentsJobsAlone) {
    in_child([&] { expect_both_to_say("another process"); });
    EXPECT_EQ(close_nothing(automatic), (std::array{0, -EBADF}));
    EXPECT_EQ(ac_job_mode(automatic.get()), AC_KERNEL);
}

class SharedRuntime : public JobTest {
  protected:
    Job job(const ac_program& program = vector_close_program) const {
        return {ac_job_create(runtime.get(), &program), ac_job_close};
    }

    bool enter(const Job& first) const {
        return ac_runtime_enter_kernel(runtime.get(), first.get(), nullptr, 0);
    }

    static int open_devices() {
        int count = 0;
        for (const auto& fd : std::filesystem::directory_iterator("/proc/self/fd")) {
            count += std::filesystem::read_symlink(fd) == ANYCALL_DEVICE ? 1 : 0;
        }
        return count;
    }

    const std::unique_ptr<ac_runtime, decltype(&ac_runtime_destroy)> runtime{
        ac_runtime_create(false), ac_runtime_destroy};
};

TEST_F(SharedRuntime, EarlierJobsFollowIntoTheKernel) {
    const Job early = job();
    const Job first = job();
    close_nothing(early);
    EXPECT_EQ(ac_job_mode(early.get()), AC_NATIVE);
    ASSERT_TRUE(enter(first));
    EXPECT_FALSE(enter(first)) << "a second try";
    EXPECT_EQ(close_nothing(early), (std::array{0, -EBADF}));
    EXPECT_EQ(ac_job_mode(early.get()), AC_KERNEL);
    EXPECT_EQ(open_devices(), 1);
    EXPECT_EQ(module_info().windows, 2);
}

TEST_F(SharedRuntime, ChecksTheProgramsOfLaterJobs) {
    admin::unregister_program(Device(), program_id("vector_open", 0));
    const Job first = job();
    const ac_program* later = &vector_open_program;
    EXPECT_FALSE(ac_runtime_enter_kernel(runtime.get(), first.get(), &later, 1));
    EXPECT_EQ(open_devices(), 0);
    EXPECT_EQ(close_nothing(first), (std::array{0, -EBADF}));
    EXPECT_THAT(ac_job_obstacle(first.get())->cause, HasSubstr("'vector_open' is not registered"));
}

TEST_F(SharedRuntime, OnlyANeededJobTakesTheOthersOutOfTheKernel) {
    const Job first = job();
    ASSERT_TRUE(enter(first));
    admin::unregister_program(Device(), program_id("vector_open", 0));
    const Job refused = job(vector_open_program);
    ac_obstacle obstacle;
    EXPECT_FALSE(ac_job_prepare(refused.get(), AC_SPARE));
    EXPECT_TRUE(ac_runtime_is_in_kernel(runtime.get(), &obstacle));

    EXPECT_TRUE(ac_job_prepare(refused.get(), AC_NEEDED));
    EXPECT_FALSE(ac_runtime_is_in_kernel(runtime.get(), &obstacle));
    EXPECT_EQ(open_devices(), 0);
    EXPECT_EQ(close_nothing(first), (std::array{0, -EBADF}));
    EXPECT_EQ(ac_job_mode(first.get()), AC_NATIVE);
    EXPECT_THAT(ac_job_obstacle(first.get())->cause, HasSubstr("'vector_open' is not registered"));
}

TEST_F(SharedRuntime, ThreadsLoseNoCallAndCloseTheDeviceWhenTheKernelGoes) {
    const Job idle = job();
    ASSERT_TRUE(enter(idle));
    std::atomic<uint64_t> runs = 0;
    {
        std::array<std::jthread, 4> threads;
        for (std::jthread& thread : threads) {
            thread = std::jthread([&] {
                const Job own = job();
                do {
                    EXPECT_EQ(close_nothing(own), (std::array{0, -EBADF}));
                    runs++;
                } while (ac_job_mode(own.get()) == AC_KERNEL);
            });
        }
        ac_obstacle obstacle;
        while (runs < 100 && ac_runtime_is_in_kernel(runtime.get(), &obstacle))
            std::this_thread::yield();
        admin::unregister_program(Device(), program_id("vector_close", 0));
    }
    EXPECT_EQ(ac_runtime_counts(runtime.get()).kernel_calls, runs);
    EXPECT_EQ(open_devices(), 0);
    EXPECT_EQ(module_info().windows, 0);
}

}  // namespace
}  // namespace ac::test
