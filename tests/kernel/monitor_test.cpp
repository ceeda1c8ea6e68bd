// The tracepoints, anycall trace and anycall stats.
#include <fmt/core.h>
#include <sched.h>
#include <sys/mount.h>
#include <unistd.h>

#include <fstream>
#include <sstream>

#include "bpf/getpid.h"
#include "tests/kernel/fixture.h"

namespace ac::test {
namespace {

class Monitor : public KernelTest {
  protected:
    Result trace(const Strings& command, const std::string& input = "") const {
        return run({.argv = Strings{tool("anycall"), "trace", "--"} + command,
                    .input = input,
                    .directory = dir.path()});
    }

    static size_t count_of(const std::string& text, const std::string& part) {
        size_t count = 0;
        for (size_t at = 0; (at = text.find(part, at)) != std::string::npos; at++) count++;
        return count;
    }
};

TEST_F(Monitor, TracePrintsWhatStracePrintsForTheNativeTwin) {
    const std::string odd = "\033[2J\"\\\n\t\0017\377";
    dir.file("script", "#!/bin/sh\n");
    dir.file(odd, std::string("\0\1\x7f", 3) + std::string(100, 'x'));
    const std::string list = std::string("script\0absent\0", 14) + odd;
    const Strings search = {tool("magicgrep"), "-0c", "--threads=1", "--magic",
                            std::string(40, 'm')};

    const Result traced = trace(search + Strings{"--mode=anycall"}, list);
    EXPECT_THAT(traced.err, HasSubstr(R"(openat(AT_FDCWD, "\33[2J\"\\\n\t\0017\377", O_RDONLY|)"));

    const Result native =
        run({.argv = Strings{"strace", "-qq", "-o", "log", "-e", "openat,openat2,pread64"} +
                     search + Strings{"--mode=burst"},
             .input = list,
             .directory = dir.path()});
    EXPECT_EQ(traced.status, native.status);
    EXPECT_EQ(traced.out, native.out);
    EXPECT_EQ(run({.argv = Strings{tool("anycall"), "trace", "-o", "ours", "--"} + search,
                   .input = list,
                   .directory = dir.path()}),
              native);
    const std::string ours = read_file(dir / "ours");
    EXPECT_EQ(count_of(ours, "\n"), 7) << ours;
    EXPECT_THAT(ours, testing::StartsWith(
                          R"(openat(AT_FDCWD, "script", O_RDONLY|O_NOCTTY|O_NONBLOCK|O_CLOEXEC) = 4
pread64(4, "#!/bin/sh\n", 40, 0)        = 10
close(4)                                = 0
openat(AT_FDCWD, "absent", O_RDONLY|O_NOCTTY|O_NONBLOCK|O_CLOEXEC) = -1 ENOENT (No such file or directory)
)"));

    // The twin opens a regular file by other calls, but with the same names and bytes.
    const std::string log = read_file(dir / "log");
    std::istringstream lines(ours);
    for (std::string line; getline(lines, line);) {
        const size_t first = line.find('"');
        if (first == std::string::npos) continue;
        EXPECT_THAT(log, HasSubstr(line.substr(first, line.find(',', line.rfind('"')) - first)));
    }
}

TEST_F(Monitor, ATracedRunOpensOnlyRegularFilesToo) {
    dir.fifo("fifo");
    const Result result = trace({tool("magicgrep"), "--mode=anycall", "--magic=x"}, "fifo\n");
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err,
                testing::MatchesRegex(R"(openat\(AT_FDCWD, "fifo", .*\) = -1 .*(134|EFTYPE).*)"));
    EXPECT_EQ(count_of(result.err, "\n"), 1);
}

TEST_F(Monitor, TraceFollowsChildrenAndThreadsAndNobodyElse) {
    const Scripts scripts(dir, 200);
    const pid_t bystander = start_child([] {
        const Pinned<getpid_window> job;
        for (*job = {.count = 1}; usleep(10'000) == 0; job->done = 0) job.run(getpid_program);
    });
    const Result result = trace(Strings{"sh", "-c", R"("$@"; exit 7)", "sh"} +
                                    scripts.search({"--threads=4", "--chunk=8"}).argv,
                                scripts.list);
    kill(bystander, SIGKILL);
    finish(bystander);
    EXPECT_EQ(result.status, 7);
    EXPECT_EQ(result.out, scripts.matches);
    EXPECT_THAT(result.err, AllOf(HasSubstr("kernel_calls=600"), Not(HasSubstr("getpid"))));
    EXPECT_EQ(count_of(result.err, "[pid "), 600);
}

TEST_F(Monitor, TraceShowsAWalk) {
    dir.symlink("link", "target");
    EXPECT_THAT(trace({tool("lsx"), "-l", "--mode=anycall", "--threads=1"}).err,
                AllOf(HasSubstr("getdents64("), HasSubstr(R"("link", AT_SYMLINK_NOFOLLOW|)"),
                      HasSubstr(R"("link", "target", 4095))")));
}

TEST_F(Monitor, TheStatusOfAnOpenFileHasAnEmptyPath) {
    dir.file("tree/file", "content");
    EXPECT_THAT(trace({tool("tarx"), "--mode=anycall", "-cf", "archive", "tree"}).err,
                testing::ContainsRegex(R"(statx\([0-9]+, "", )"));
}

TEST_F(Monitor, TraceShowsCopiesAndWaits) {
    // programs_test needs the record of a flawed verifier, which only the real command writes.
    ASSERT_EQ(
        run({{ANYCALL_BUILD_DIR "/bin/anycall", "load", ANYCALL_BUILD_DIR "/bpf/getpid.bpf.o"}}),
        Result{});
    const std::string lines =
        trace({"env", "ANYCALL_TEST_MODES=anycall", ANYCALL_BUILD_DIR "/tests/programs_test",
               "--gtest_filter=Calls.BytesPass*"})
            .err;
    for (const char* line : {R"(copy_from_caller\(0x[0-9a-f]+, 0x[0-9a-f]+, 10\) += 0)",
                             R"(copy_to_caller\(0x[0-9a-f]+, 0x[0-9a-f]+, 10\) += 0)",
                             R"(ppoll\(0x[0-9a-f]+, 1, NULL, NULL, 0\) += 1)",
                             R"(epoll_pwait\([0-9]+, 0x[0-9a-f]+, 2, -1, NULL\) += 2)",
                             R"(newfstatat\([0-9]+, "file", 0x[0-9a-f]+, 0\) += 0)",
                             R"(faccessat\([0-9]+, "file", 5\) += -1 EACCES)"}) {
        EXPECT_THAT(lines, testing::ContainsRegex(line));
    }
    for (size_t call = ANYCALL_NR_copy_from_caller; call <= ANYCALL_NR_getpeername; call++) {
        EXPECT_THAT(lines, HasSubstr(admin::signatures[call].name + std::string("(")));
    }
}

TEST_F(Monitor, TraceSaysWhyItCannotStart) {
    EXPECT_EQ(trace({"./absent"}),
              (Result{127, "", "anycall: cannot run './absent': No such file or directory\n"}));
    EXPECT_THAT(trace({}).err, HasSubstr("no command to trace"));
    EXPECT_THAT(anycall({"trace", "true"}, true).err, HasSubstr("needs root"));
}

TEST_F(Monitor, TracepointsShowRunsCallsAndRefusals) {
    ASSERT_EQ(anycall({"load", test_object("declared")}), Result{});
    in_child([&] {
        ASSERT_EQ(unshare(CLONE_NEWNS), 0);
        ASSERT_EQ(mount("tracefs", dir.path().c_str(), "tracefs", 0, nullptr), 0);
        const Pinned<vector_window> job;
        request_opens(*job, {"/absent"});
        job.run({"declared", 1});
        EXPECT_THAT(read_file(dir / "trace"), Not(HasSubstr("anycall_")));

        std::ofstream(dir / "events/anycall/enable") << 1;
        job.run({"declared", 1});
        job->flags = O_WRONLY;
        job.run({"declared", 1});
        std::ofstream(dir / "events/anycall/enable") << 0;
        const std::string events = read_file(dir / "trace");
        std::ofstream(dir / "trace").flush();
        EXPECT_EQ(count_of(events, "anycall_run_start: declared window="), 2);
        EXPECT_EQ(count_of(events, "anycall_call_enter: openat("), 2);
        EXPECT_THAT(events, AllOf(HasSubstr("anycall_call_exit: openat result=-2 text=/absent"),
                                  HasSubstr("anycall_run_end: declared result=0 kernel_calls=1"),
                                  HasSubstr("anycall_refusal: declared reason=call"),
                                  HasSubstr("anycall_run_end: declared result=0 kernel_calls=0")));
    });
}

TEST_F(Monitor, StatsCountEachProgramAcrossReloads) {
    ASSERT_EQ(anycall({"unload"}), Result{});
    EXPECT_EQ(anycall({"stats"}), (Result{1, "", "anycall: the module is not loaded\n"}));
    ASSERT_EQ(load_policy("[program.getpid]\nmax_calls = 64\nusers = [0]",
                          {"getpid", "magic", spare_program.name}),
              Result{});
    const Pinned<getpid_window> job;
    job->count = 100;
    EXPECT_EQ(job.run(getpid_program).result, AC_AGAIN);
    EXPECT_EQ(job.run(getpid_program).result, AC_DONE);
    in_child([] {
        drop_privileges();
        EXPECT_EQ(Pinned<getpid_window>().run(getpid_program).error, EACCES);
    });
    ASSERT_EQ(load_policy("", {"getpid"}), Result{});

    std::istringstream table(anycall({"stats"}, true).out);
    std::string words;
    for (std::string word; table >> word;) words += word + " ";
    EXPECT_THAT(words,
                AllOf(testing::StartsWith("program runs calls saved refusals budget_stops "
                                          "windows pinned_kib "),
                      HasSubstr(" getpid 2 100 98 1 1 1 4 "), HasSubstr(" magic 0 0 0 0 0 0 0 ")));
}

}  // namespace
}  // namespace ac::test
