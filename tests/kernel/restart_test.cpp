// ANYCALL_RUN_RESTARTS: a run is interrupted just where its system call would be.
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <thread>

#include "tests/kernel/fixture.h"
#include "tests/kernel/single_call.h"

namespace ac::test {
namespace {

enum class Wait { readv, timed_readv, ppoll, epoll_pwait };
enum class Disturbance { restarting_handler, plain_handler, stop };

// What a waiting child tells its parent.
struct Report {
    std::atomic<bool> waits, handled;
    long result;
    ac_counts counts;
};

Report* report;

// A descriptor that has nothing to read until it is woken.
class Waiter {
  public:
    explicit Waiter(Wait wait) {
        int ends[2];
        EXPECT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
        near_ = UniqueFd(ends[0]);
        far_ = UniqueFd(ends[1]);
        wanted_ = {near_.get(), POLLIN};
        const timeval timeout = {100};
        if (wait == Wait::timed_readv) {
            setsockopt(near_.get(), SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
        }
        epoll_ctl(epoll_.get(), EPOLL_CTL_ADD, near_.get(), &event_);
        wait_ = wait;
    }

    // Returns the number of the same system call.
    long request(single_call_window& window) {
        if (wait_ == Wait::ppoll) {
            request_call(window, ANYCALL_NR_ppoll, &wanted_, 1);
            return SYS_ppoll;
        }
        if (wait_ == Wait::epoll_pwait) {
            request_call(window, ANYCALL_NR_epoll_pwait, epoll_.get(), &event_, 1, -1);
            return SYS_epoll_pwait;
        }
        request_call(window, ANYCALL_NR_readv, near_.get(), &vector_, 1);
        return SYS_readv;
    }

    void wake() const { EXPECT_EQ(write(far_.get(), "x", 1), 1); }

  private:
    Wait wait_{};
    UniqueFd near_, far_, epoll_{epoll_create1(0)};
    char byte_ = 0;
    iovec vector_ = {&byte_, 1};
    pollfd wanted_{};
    epoll_event event_ = {EPOLLIN};
};

class Restarts : public KernelTest {
  protected:
    using Job = Pinned<single_call_window>;
    // Makes the call in the job's window, whose system call has that number.
    using Caller = std::function<long(const Job&, long)>;

    void SetUp() override {
        KernelTest::SetUp();
        register_test_program("single_call");
        report = static_cast<Report*>(
            mmap(nullptr, page, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
    }
    ~Restarts() override { munmap(report, page); }

    static long by_system_call(const Job& job, long number) {
        const auto& a = job->arguments;
        const long result = syscall(number, a[0], a[1], a[2], a[3], a[4], 0L);
        return result < 0 ? -errno : result;
    }

    static int run_once(const Job& job) {
        ac_obstacle obstacle{};
        return ac_device_run_interruptibly(job.device.fd(), &single_call_program, job.id,
                                           &report->counts, &obstacle);
    }

    static long by_one_run(const Job& job, long) {
        const int status = run_once(job);
        EXPECT_THAT(status, testing::AnyOf(AC_DONE, AC_INTERRUPTED));
        EXPECT_EQ(status == AC_INTERRUPTED, job->result == -EINTR);
        return job->result;
    }

    // What the caller gets if it is disturbed while it waits, and then woken.
    static long result_of(Wait wait, Disturbance disturbance, const Caller& caller) {
        new (report) Report{};
        Waiter waiter(wait);
        const pid_t child = start_child([&] {
            struct sigaction action{};
            action.sa_handler = [](int) { report->handled = true; };
            action.sa_flags = disturbance == Disturbance::restarting_handler ? SA_RESTART : 0;
            sigaction(SIGUSR1, &action, nullptr);
            const Job job;
            const long number = waiter.request(*job);
            report->waits = true;
            report->result = caller(job, number);
        });
        EXPECT_TRUE(eventually([&] { return report->waits && state_of(child) == 'S'; }));
        kill(child, disturbance == Disturbance::stop ? SIGSTOP : SIGUSR1);
        EXPECT_TRUE(eventually([&] { return report->handled || state_of(child) == 'T'; }));
        kill(child, SIGCONT);
        waiter.wake();
        EXPECT_EQ(finish(child), 0);
        return report->result;
    }

    static void install_with_budget(uint64_t max_calls, uint32_t max_time_ms) {
        anycall_grant grant = full_grant;
        grant.max_calls = max_calls;
        grant.max_time_ms = max_time_ms;
        install_test_program("single_call", grant);
    }
};

TEST_F(Restarts, ARunFailsOrGoesOnAsItsSystemCallDoes) {
    // By Wait, and then by Disturbance.
    constexpr long expected[4][3] = {
        {1, -EINTR, 1}, {-EINTR, -EINTR, -EINTR}, {-EINTR, -EINTR, 1}, {-EINTR, -EINTR, -EINTR}};
    for (int row = 0; row < 4; row++) {
        for (int column = 0; column < 3; column++) {
            SCOPED_TRACE(testing::Message() << row << ", " << column);
            const long result = expected[row][column];
            EXPECT_EQ(result_of(Wait(row), Disturbance(column), by_system_call), result);
            EXPECT_EQ(result_of(Wait(row), Disturbance(column), by_one_run), result);
            EXPECT_EQ(report->counts.kernel_calls, result == 1 ? 2 : 1);
        }
    }
}

TEST_F(Restarts, OnlyTheLastCallCountsAndACopyIsNone) {
    const auto status_after = [](anycall_call afterwards) {
        return result_of(Wait::readv, Disturbance::plain_handler, [&](const Job& job, long) {
            job->afterwards = afterwards;
            return run_once(job);
        });
    };
    EXPECT_EQ(status_after(ANYCALL_NR_copy_to_caller), AC_INTERRUPTED);
    EXPECT_EQ(status_after(ANYCALL_NR_getpid), AC_AGAIN);
}

TEST_F(Restarts, WithoutTheFlagARunJustEnds) {
    for (const Disturbance disturbance :
         {Disturbance::restarting_handler, Disturbance::plain_handler}) {
        const long result = result_of(Wait::readv, disturbance, [](const Job& job, long) {
            EXPECT_EQ(job.run(single_call_program), (Outcome{0, AC_AGAIN, 1}));
            return job->result;
        });
        EXPECT_EQ(result, -EINTR);
    }
}

TEST_F(Restarts, ASpentBudgetIsNoInterruptionAndStopsNoCopy) {
    install_with_budget(1, 1);
    const Job job;
    job->repeats = 20'000;
    request_call(*job, ANYCALL_NR_fcntl, job.device.fd(), F_GETFD);
    EXPECT_EQ(run_once(job), -1) << "the run fails with ETIME";
    EXPECT_EQ(job->result, -EINTR);

    const std::string heap(sizeof job->bytes, 'x');
    job->repeats = 2000;
    request_call(*job, ANYCALL_NR_copy_from_caller, job->bytes, heap.data(), heap.size());
    const uint64_t before = stats_of("single_call").kernel_calls;
    EXPECT_EQ(run_once(job), AC_DONE);
    EXPECT_EQ(job->result, 0);
    EXPECT_EQ(stats_of("single_call").kernel_calls, before);
}

TEST_F(Restarts, TimeSpentOnCopiesEndsARun) {
    install_with_budget(1, 1);
    const Job job;
    job->is_endless = 1;
    request_call(*job, ANYCALL_NR_copy_from_caller, job->bytes, &"text", 5);
    const uint64_t before = stats_of("single_call").budget_stops;
    EXPECT_EQ(run_once(job), AC_AGAIN);
    EXPECT_EQ(job->result, 0);
    EXPECT_EQ(stats_of("single_call").budget_stops - before, 1);
}

TEST_F(Restarts, AFilterInMidRunIsNoInterruption) {
    in_child([] {
        Waiter waiter(Wait::ppoll);
        const Job job;
        waiter.request(*job);
        job->repeats = 1;
        const pid_t caller = getpid();
        const std::jthread other([&] {
            EXPECT_TRUE(eventually([&] { return module_info().runs == 1; }));
            EXPECT_TRUE(eventually([&] { return state_of(caller) == 'S'; }));
            enter_seccomp();
            waiter.wake();
        });
        EXPECT_EQ(run_once(job), AC_AGAIN);
        EXPECT_EQ(job->result, -EINTR);
    });
}

TEST_F(Restarts, AWaitingRunCanBeCancelled) {
    Waiter waiter(Wait::readv);
    Job job;
    waiter.request(*job);
    const auto wait = [](void* own) -> void* {
        run_once(*static_cast<Job*>(own));
        return nullptr;
    };
    pthread_t thread{};
    ASSERT_EQ(pthread_create(&thread, nullptr, wait, &job), 0);
    EXPECT_TRUE(eventually([] { return module_info().runs == 1; }));
    pthread_cancel(thread);
    void* result = nullptr;
    ASSERT_EQ(pthread_join(thread, &result), 0);
    EXPECT_EQ(result, PTHREAD_CANCELED);
}

}  // namespace
}  // namespace ac::test
