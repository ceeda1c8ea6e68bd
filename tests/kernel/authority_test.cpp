// Kernel calls skip the system-call entry path, so no run may start where something watches it.
#include <bpf/bpf.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <fstream>

#include "bpf/getpid.h"
#include "common/run/engine.h"
#include "tests/kernel/holds.h"

namespace ac::test {
namespace {

class Authority : public KernelTest {
  protected:
    static Outcome one_getpid() {
        const Pinned<getpid_window> job;
        job->count = 1;
        return job.run(getpid_program);
    }

    static void expect_refusal(uint32_t flag) {
        EXPECT_EQ(module_info().caller, flag);
        const uint64_t before = stats_of("getpid").refusals;
        EXPECT_EQ(one_getpid(), (Outcome{.error = EPERM}));
        EXPECT_EQ(stats_of("getpid").refusals, before + 1);
    }

    void expect_fallback(const std::string& cause, const std::function<void()>& prepare = {}) {
        Command command = scripts.search({});
        command.prepare = prepare;
        const Result automatic = run(command);
        EXPECT_EQ(automatic.status, 0);
        EXPECT_EQ(automatic.out, scripts.matches);
        EXPECT_THAT(automatic.err, AllOf(HasSubstr(cause), Not(HasSubstr("mode=anycall"))));

        command.argv.emplace_back("--mode=anycall");
        const Result asked = run(command);
        EXPECT_EQ(asked.status, 2);
        EXPECT_EQ(asked.out, "");
        EXPECT_THAT(asked.err, AllOf(HasSubstr("mode anycall is not available"), HasSubstr(cause)));
    }

    void expect_anycall() {
        const Result result = run(scripts.search({}));
        EXPECT_EQ(result.out, scripts.matches);
        EXPECT_THAT(result.err, HasSubstr("mode=anycall (auto"));
    }

    const Scripts scripts{dir, 10};
};

TEST_F(Authority, SeccompRefusesARun) {
    in_child([] {
        EXPECT_EQ(one_getpid(), (Outcome{.kernel_calls = 1}));
        enter_seccomp();
        expect_refusal(ANYCALL_CALLER_SECCOMP);
    });
    expect_fallback("seccomp", enter_seccomp);
}

TEST_F(Authority, SeccompFromAnotherThreadEndsARun) {
    in_child([&] {
        BlockedRun blocked(dir);
        enter_seccomp();
        blocked.release();
        EXPECT_EQ(blocked.join(), (Outcome{.result = AC_AGAIN, .kernel_calls = 2}));
        EXPECT_EQ(blocked.job->next, 2);
        EXPECT_EQ(blocked.job.run(vector_open_program).error, EPERM);
    });
}

// exec turns dispatch off, so this asks the tools' engine and not a tool.
TEST_F(Authority, SyscallUserDispatchRefusesARun) {
    if (prctl(PR_SET_SYSCALL_USER_DISPATCH, PR_SYS_DISPATCH_OFF, 0, 0, 0) != 0) {
        GTEST_SKIP() << "this kernel has no syscall user dispatch";
    }
    in_child([] {
        static char selector = SYSCALL_DISPATCH_FILTER_ALLOW;
        ASSERT_EQ(prctl(PR_SET_SYSCALL_USER_DISPATCH, PR_SYS_DISPATCH_ON, 0, 0, &selector), 0);
        expect_refusal(ANYCALL_CALLER_DISPATCH);

        const Backends kind = {&getpid_program};
        Engine automatic({.stats = true}, {&kind});
        testing::internal::CaptureStderr();
        automatic.report(0);
        EXPECT_THAT(testing::internal::GetCapturedStderr(),
                    HasSubstr("mode=burst (auto: this process is under syscall user dispatch"));
        EXPECT_THAT([&] { Engine({.mode = Mode::anycall}, {&kind}); },
                    testing::ThrowsMessage<Unavailable>(HasSubstr("syscall user dispatch")));
    });
}

// Only tasks that start after audit was first turned on are ever audited.
class Audit : public Authority {
  protected:
    static void auditctl(const Strings& arguments) {
        const Result result = run({.argv = Strings{"auditctl"} + arguments});
        EXPECT_EQ(result.status, 0) << result;
    }

    void SetUp() override {
        Authority::SetUp();
        if (HasFatalFailure()) return;
        enabled_ = true;
        auditctl({"-e", "1"});
    }
    void TearDown() override {
        if (enabled_) {
            auditctl({"-D"});
            auditctl({"-e", "0"});
        }
        Authority::TearDown();
    }

  private:
    bool enabled_ = false;
};

TEST_F(Audit, RulesRefuseARunUntilTheyAreDeleted) {
    auditctl({"-a", "always,exit", "-F", "arch=b64", "-S", "openat", "-F", "uid=12345"});
    in_child([] { expect_refusal(ANYCALL_CALLER_AUDITED); });
    expect_fallback("audit rules");
    auditctl({"-D"});
    expect_anycall();
}

TEST_F(Audit, RulesThatComeInMidRunEndItAfterASecond) {
    in_child([&] {
        BlockedRun blocked(dir);
        auditctl({"-a", "always,exit", "-F", "arch=b64", "-S", "openat", "-F", "uid=12345"});
        std::this_thread::sleep_for(std::chrono::milliseconds(1100));
        blocked.release();
        EXPECT_EQ(blocked.join(), (Outcome{.result = AC_AGAIN, .kernel_calls = 2}));
        EXPECT_EQ(blocked.job.run(vector_open_program).error, EPERM);
    });
}

// IMA logs the first open of each file that this owner has. The rule stays until the VM ends.
TEST_F(Audit, ARecordFromAnLsmEndsARunButFailsNoCall) {
    in_child([&] {
        ASSERT_EQ(unshare(CLONE_NEWNS), 0);
        ASSERT_EQ(mount("none", dir.path().c_str(), "securityfs", 0, nullptr), 0);
        std::ofstream policy(dir / "ima/policy");
        EXPECT_TRUE(policy << "audit func=FILE_CHECK fowner=54321\n" << std::flush);
    });
    ASSERT_EQ(chown(scripts.paths[3].c_str(), 54321, 0), 0);
    const uint64_t calls = stats_of("magic").kernel_calls;
    const Result result = run(scripts.search({"--mode=anycall", "--threads=1"}));
    EXPECT_EQ(result.out, scripts.matches);
    EXPECT_THAT(result.err, Not(HasSubstr("transitions=1 ")));
    EXPECT_EQ(stats_of("magic").kernel_calls - calls, 3 * scripts.paths.size());
}

TEST_F(Audit, OnWithoutRulesStillRuns) { expect_anycall(); }

TEST_F(Audit, TurnedOffAgainStillRuns) {
    auditctl({"-e", "0"});
    expect_anycall();
}

TEST_F(Authority, AutoStepsAsideForATracerButTheExplicitModeRuns) {
    Command command = scripts.search({});
    command.argv = Strings{"strace", "-o", "/dev/null"} + command.argv;
    const Result automatic = run(command);
    EXPECT_EQ(automatic.out, scripts.matches);
    EXPECT_THAT(automatic.err, AllOf(HasSubstr("is traced"), Not(HasSubstr("mode=anycall"))));

    command.argv.emplace_back("--mode=anycall");
    const Result asked = run(command);
    EXPECT_EQ(asked.out, scripts.matches);
    EXPECT_THAT(asked.err, HasSubstr("mode=anycall (set by --mode)"));
}

TEST_F(Authority, KfuncsWorkOnlyInsideARun) {
    const admin::Verified program = verify_test_program("each_kfunc");
    const Pinned<char> job;
    admin::install(job.device,
                   std::array{anycall_entry{{program.id, program.fd.get()}, full_grant}});
    EXPECT_EQ(job.run({"each_kfunc", 1}), (Outcome{.result = 0b111111, .kernel_calls = 4}));

    // Neither this task's last run nor another task's present one may stand in.
    const BlockedRun blocked(dir);
    anycall_context context = {reinterpret_cast<uintptr_t>(job.window.data()), job.window.size()};
    bpf_test_run_opts options = {.sz = sizeof options, .ctx_in = &context};
    options.ctx_size_in = sizeof context;
    options.retval = UINT32_MAX;
    ASSERT_EQ(bpf_prog_test_run_opts(program.fd.get(), &options), 0);
    EXPECT_EQ(options.retval, 0);
}

TEST_F(Authority, KernelCallsHaveTheCredentialsOfTheMoment) {
    dir.file("secret", "", 0600);
    in_child([&] {
        const Pinned<vector_window> job;
        request_opens(*job, {dir / "secret", scripts.paths[0]});
        drop_privileges();
        EXPECT_EQ(job.run(vector_open_program), (Outcome{.kernel_calls = 2}));
        EXPECT_EQ(job->items[0].fd, -EACCES);
        EXPECT_GE(job->items[1].fd, 0);
    });
}

}  // namespace
}  // namespace ac::test
