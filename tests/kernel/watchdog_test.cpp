// A run's budget of kernel calls and of CPU time.
#include <fcntl.h>
#include <unistd.h>

#include "bpf/getpid.h"
#include "common/run/mode.h"
#include "tests/kernel/holds.h"
#include "tests/kernel/programs/stubborn.h"

namespace ac::test {
namespace {

class Watchdog : public KernelTest {
  protected:
    static ac_program stubborn_with(uint64_t max_calls, uint32_t max_time_ms) {
        anycall_grant grant = full_grant;
        grant.max_calls = max_calls;
        grant.max_time_ms = max_time_ms;
        return install_test_program("stubborn", grant);
    }

    static void expect_only_close_to_work(const stubborn_window& window) {
        EXPECT_EQ(window.last_result, -EINTR);
        EXPECT_EQ(window.closed, 0);
        EXPECT_EQ(fcntl(window.fd, F_GETFD), -1);
    }
};

TEST_F(Watchdog, SpentCallsEndARunAfterItsItemAndTheNextResumes) {
    ASSERT_EQ(load_policy("[default]\nmax_calls = 40", {"getpid"}), Result{});
    const uint64_t before = stats_of("getpid").budget_stops;
    const Pinned<getpid_window> job;
    job->count = 100;
    // An item is 16 calls.
    EXPECT_EQ(job.run(getpid_program), (Outcome{.result = AC_AGAIN, .kernel_calls = 48}));
    EXPECT_EQ(job.run(getpid_program), (Outcome{.result = AC_AGAIN, .kernel_calls = 48}));
    EXPECT_EQ(job.run(getpid_program), (Outcome{.kernel_calls = 4}));
    EXPECT_EQ(job->done, 100);
    EXPECT_EQ(stats_of("getpid").budget_stops - before, 2);
}

TEST_F(Watchdog, SpentTimeEndsARunThatWouldLastForAges) {
    ASSERT_EQ(load_policy("[default]\nmax_time_ms = 1\nmax_calls = 1_000_000_000_000", {"getpid"}),
              Result{});
    const uint64_t before = stats_of("getpid").budget_stops;
    const Pinned<getpid_window> job;
    job->count = UINT64_MAX;
    const Outcome outcome = job.run(getpid_program);
    EXPECT_EQ(outcome, (Outcome{.result = AC_AGAIN, .kernel_calls = job->done}));
    EXPECT_EQ(job->done % 16, 0);
    EXPECT_EQ(stats_of("getpid").budget_stops - before, 1);
}

TEST_F(Watchdog, AProgramThatIgnoresItMayOnlyClose) {
    const Pinned<stubborn_window> job;
    *job = {.tries = 1000, .asks = 1, .fd = dup(0)};
    EXPECT_EQ(job.run(stubborn_with(10, UINT32_MAX)), (Outcome{.kernel_calls = 11}));
    EXPECT_EQ(job->succeeded, 10);
    expect_only_close_to_work(*job);
}

TEST_F(Watchdog, SoMayOneThatNeverAsksOnceItsGraceIsOver) {
    const Pinned<stubborn_window> job;
    *job = {.tries = 1000, .fd = dup(0)};
    EXPECT_EQ(job.run(stubborn_with(10, UINT32_MAX)).error, ETIME);
    EXPECT_EQ(job->succeeded, 10 + ANYCALL_GRACE_CALLS);
    expect_only_close_to_work(*job);

    Counts counts;
    job->fd = -1;
    EXPECT_THAT([&] { job.device.run({"stubborn", 1}, job.id, counts); },
                testing::ThrowsMessage<Unavailable>(HasSubstr("more than the policy's budget")));

    *job = {.tries = 1 << 20, .fd = dup(0)};
    EXPECT_EQ(job.run(stubborn_with(ANYCALL_NO_LIMIT, 1)).error, ETIME);
    expect_only_close_to_work(*job);
}

TEST_F(Watchdog, ToolsGiveTheSameAnswersOnTheSmallestBudget) {
    const Scripts scripts(dir, 30);
    dir.symlink("below/link", "../file0001");
    ASSERT_EQ(load_policy("[default]\nmax_calls = 1", {"magic", "walk"}), Result{});
    const Result search = run(scripts.search({"--mode=anycall", "--threads=1"}));
    EXPECT_EQ(search.out, scripts.matches);
    EXPECT_THAT(search.err, HasSubstr("transitions=31 kernel_calls=90"));
    for (const Strings& words : {Strings{tool("du-ac"), "-a"}, Strings{tool("lsx"), "-lR"}}) {
        const Result plain = run({words + Strings{"--mode=sys", dir.path()}});
        EXPECT_THAT(plain.out, HasSubstr("link"));
        EXPECT_EQ(run({words + Strings{"--mode=anycall", dir.path()}}), plain);
    }
}

}  // namespace
}  // namespace ac::test
