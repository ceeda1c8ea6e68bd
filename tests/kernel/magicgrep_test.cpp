// What only the anycall mode can show of magicgrep.
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/fanotify.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <sstream>

#include "tests/kernel/holds.h"
#include "tests/kernel/system_call_count.h"

namespace ac::test {
namespace {

using Magicgrep = KernelTest;

Strings sorted_lines(const std::string& text) {
    Strings lines;
    std::istringstream stream(text);
    for (std::string line; getline(stream, line);) lines.push_back(line);
    std::ranges::sort(lines);
    return lines;
}

// The kernel grants a write lease only on a file that nobody else has open.
bool is_closed_everywhere(const std::string& path) {
    const UniqueFd file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    return fcntl(file.get(), F_SETLEASE, F_WRLCK) == 0;
}

TEST_F(Magicgrep, TheRingTakesNothingFromAStreamNearby) {
    const char* script = R"(cd /sys/kernel; mountpoint -q tracing || mount -t tracefs none tracing
        cd tracing/instances
        mkdir streams; trap 'cd /; rmdir /sys/kernel/tracing/instances/streams' EXIT
        echo precious > streams/trace_marker
        magicgrep --mode=uring --magic x streams/trace_pipe || grep -c precious streams/trace)";
    EXPECT_EQ(run({.argv = {"unshare", "-m", "sh", "-ec", script}}),
              Result(0, "1\n", "magicgrep: streams/trace_pipe: Illegal seek\n"));
}

TEST_F(Magicgrep, StraceSeesEveryCallOfTheSysMode) {
    const Scripts scripts(dir, 30);
    const SystemCallCount count =
        count_system_calls(scripts.search({"--mode=sys", "--threads=2", "--chunk=4"}));
    EXPECT_EQ(count.result.out, scripts.matches);
    EXPECT_EQ(count.by_name.at("execve"), 1);
    EXPECT_EQ(count.by_name.at("lseek"), 30);
    EXPECT_GT(count.total, 4 * 30);
}

TEST_F(Magicgrep, AtMost300SystemCallsFor5000Files) {
    const Scripts scripts(dir, 5000);
    const Strings matches = sorted_lines(scripts.matches);
    const auto check = [&](bool piped, bool one_thread, bool unprivileged) {
        const std::string label = fmt::format("{}, {}, {}", piped ? "find pipe" : "list file",
                                              one_thread ? "one thread" : "default threads",
                                              unprivileged ? "user" : "root");
        SCOPED_TRACE(label);
        Command command = scripts.search({"--mode=anycall"});
        if (one_thread) command.argv.emplace_back("--threads=1");
        command.unprivileged = unprivileged;
        command.environment = {"TREE=" + dir.path()};
        const SystemCallCount count =
            count_system_calls(command, piped ? R"(find "$TREE" -type f)" : "");

        EXPECT_EQ(count.result.status, 0) << count.result;
        if (piped) {
            EXPECT_EQ(sorted_lines(count.result.out), matches);
        } else {
            EXPECT_EQ(count.result.out, scripts.matches);
        }
        EXPECT_THAT(count.result.err, HasSubstr("kernel_calls=15000"));
        EXPECT_LE(count.total, 300) << testing::PrintToString(count.by_name);
        fmt::print("{} system calls: {}\n", count.total, label);
    };
    for (const bool piped : {false, true}) {
        for (const bool one_thread : {false, true}) {
            for (const bool unprivileged : {false, true}) check(piped, one_thread, unprivileged);
        }
    }
}

TEST_F(Magicgrep, AUserIsDeniedExactlyWhereSysIs) {
    const std::string script = "#!/bin/sh\n";
    dir.file("public", script);
    dir.file("private", script, 0600);
    dir.file("group", script, 0640);
    dir.file("own", script, 0600);
    dir.file("own-unreadable", script, 0200);
    dir.file("locked/inside", script);
    dir.directory("locked", 0700);
    dir.file("unlistable/inside", script);
    dir.directory("unlistable", 0711);
    dir.symlink("link", "private");
    for (const char* name : {"own", "own-unreadable"}) {
        ASSERT_EQ(chown((dir / name).c_str(), nobody, nobody), 0);
    }
    const auto search = [&](const char* mode, bool unprivileged) {
        return run({.argv = {tool("magicgrep"), "--magic", "#!", mode},
                    .input = "public\nprivate\ngroup\nown\nown-unreadable\nlocked/inside\n"
                             "unlistable/inside\nlink\n",
                    .directory = dir.path(),
                    .unprivileged = unprivileged});
    };
    std::string denials;
    for (const char* name : {"private", "group", "own-unreadable", "locked/inside", "link"}) {
        denials += fmt::format("magicgrep: {}: Permission denied\n", name);
    }
    const Result expected = {2, "public\nown\nunlistable/inside\n", denials};
    EXPECT_EQ(search("--mode=sys", true), expected);
    EXPECT_EQ(search("--mode=anycall", true), expected);
    EXPECT_EQ(search("--mode=anycall", false).status, 0);
}

TEST_F(Magicgrep, OnlyAutoLeavesAnycallForUringAndOnlyWhenItWaits) {
    const Scripts scripts(dir, 320);
    const auto stats_of = [&](const char* mode) {
        const Result result = run(scripts.search({mode, "--chunk=64"}));
        EXPECT_EQ(result.status, 0) << result;
        EXPECT_EQ(result.out, scripts.matches);
        return result.err;
    };
    EXPECT_THAT(stats_of("--mode=auto"), HasSubstr("mode=anycall (auto"));

    const SlowStorage slow(std::filesystem::path(scripts.paths[0]).parent_path());
    EXPECT_THAT(stats_of("--mode=auto"),
                HasSubstr("mode=uring (auto: began as anycall, but waited for storage)"));
    EXPECT_THAT(stats_of("--mode=anycall"), HasSubstr("mode=anycall (set by --mode)"));
}

// Holds the third of four chunks in the read of a file, which is therefore open.
class MidRun : public KernelTest {
  protected:
    Command search() const {
        return scripts.search({"--mode=anycall", "--threads=1", "--chunk=30"});
    }

    void expect_clean_death(int signal) {
        const Gate gate(held, FAN_ACCESS_PERM);
        Background tool(search());
        ASSERT_TRUE(gate.await_arrival());
        EXPECT_EQ(module_info().runs, 1);
        EXPECT_EQ(module_info().windows, 1);
        kill(tool.pid(), signal);

        const std::string finished =
            scripts.matches.substr(0, scripts.matches.find(scripts.paths[60]));
        EXPECT_EQ(tool.finish(), (Result{128 + signal, finished}));
        EXPECT_EQ(module_info().runs, 0);
        EXPECT_TRUE(eventually([] { return module_info().pinned_bytes == 0; }));
        EXPECT_TRUE(eventually([&] { return is_closed_everywhere(held); }));
    }

    const Scripts scripts{dir, 120};
    const std::string held = scripts.paths[75];
};

TEST_F(MidRun, SigintKeepsFinishedChunksAndLeaksNothing) { expect_clean_death(SIGINT); }

TEST_F(MidRun, SigkillKeepsFinishedChunksAndLeaksNothing) { expect_clean_death(SIGKILL); }

TEST_F(MidRun, SigstopStopsBetweenFilesAndSigcontResumes) {
    Gate gate(held, FAN_ACCESS_PERM);
    Background tool(search());
    ASSERT_TRUE(gate.await_arrival());
    EXPECT_FALSE(is_closed_everywhere(held));
    kill(tool.pid(), SIGSTOP);
    gate.open();
    ASSERT_TRUE(eventually([&] { return state_of(tool.pid()) == 'T'; }));

    EXPECT_EQ(module_info().runs, 0);
    for (const auto& entry :
         std::filesystem::directory_iterator(fmt::format("/proc/{}/fd", tool.pid()))) {
        EXPECT_THAT(std::filesystem::read_symlink(entry).string(), Not(HasSubstr(dir.path())));
    }
    kill(tool.pid(), SIGCONT);

    // One more run than chunks, and three calls a file: none was repeated.
    const Result result = tool.finish();
    EXPECT_EQ(result.status, 0);
    EXPECT_EQ(result.out, scripts.matches);
    EXPECT_THAT(result.err, HasSubstr("items=120 transitions=5 kernel_calls=360"));
}

}  // namespace
}  // namespace ac::test
