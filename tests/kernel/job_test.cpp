// What a libanycall job does when it loses the kernel.
#include <array>
#include <memory>

#include "libanycall/files.h"
#include "tests/kernel/fixture.h"

namespace ac::test {
namespace {

class LostKernel : public KernelTest {
  protected:
    using Job = std::unique_ptr<ac_job, decltype(&ac_job_close)>;

    static Job start(ac_mode mode) {
        ac_obstacle obstacle;
        Job job(ac_job_open(&vector_close_program, mode, &obstacle), ac_job_close);
        EXPECT_EQ(ac_job_mode(job.get()), AC_KERNEL);
        return job;
    }

    // What the call returns, and its item's result.
    static std::array<int, 2> close_nothing(const Job& job) {
        const int fd = -1;
        int result = 0;
        const int returned = ac_vector_close(job.get(), &fd, 1, &result);
        return {returned, result};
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

}  // namespace
}  // namespace ac::test
