// magicgrep among other processes: pipes, limits, and the choice of a mode.
#include <fcntl.h>
#include <linux/io_uring.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>

#include "libanycall/host.h"
#include "tests/magicgrep/fixture.h"
#include "tests/support/sandbox.h"
#include "tests/support/terminal.h"

namespace ac::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::StartsWith;

class Process : public MagicgrepTest {};
IN_EVERY_MODE(Process, true);

TEST_P(Process, ASlowProducerGetsEachAnswerBeforeItsNextLine) {
    const Many made = many(3000);
    Dialogue talk(command(shebang + Strings{"--threads=4", "--chunk=100"}));
    talk.send(made.list);
    EXPECT_EQ(talk.receive(made.matches.size()), made.matches);
    talk.send("f1\nf0\nf");
    EXPECT_EQ(talk.receive(3), "f0\n");
    talk.send("3\ngone\nf6\n");
    EXPECT_EQ(talk.end(), (Result{2, "f3\nmagicgrep: gone: No such file or directory\nf6\n", ""}));
}

TEST_P(Process, QuietDoesNotWaitForTheEndOfTheList) {
    many(2);
    Dialogue talk(command(shebang + Strings{"-q", "--threads=4", "--chunk=1"}));
    talk.send("f1\nf1\nf1\nf0\n");
    EXPECT_EQ(talk.wait(), 0);
}

TEST_P(Process, ANonBlockingInputIsWaitedFor) {
    many(1);
    Command waiting = command(shebang);
    waiting.prepare = [] { fcntl(STDIN_FILENO, F_SETFL, O_NONBLOCK); };
    Dialogue talk(waiting);
    talk.send("f0\n");
    EXPECT_EQ(talk.receive(3), "f0\n");
    talk.send("f0\n");
    EXPECT_EQ(talk.end(), (Result{0, "f0\n", ""}));
}

TEST_P(Process, AClosedPipeEndsItQuietlyEvenIfTheSignalIsIgnored) {
    many(1);
    dir.file("errors", "");
    Command ignoring = command(shebang);
    ignoring.prepare = [&] {
        signal(SIGPIPE, SIG_IGN);
        redirect(STDERR_FILENO, dir / "errors", O_WRONLY);
    };
    Dialogue talk(ignoring);
    talk.stop_listening();
    talk.send("f0\n");
    EXPECT_EQ(talk.wait(), 128 + SIGPIPE);
    EXPECT_EQ(read_file(dir / "errors"), "");
}

TEST_P(Process, AFullDiskIsOneError) {
    Command full = command(shebang + Strings{"--threads=4", "--chunk=10"}, many(1000).list);
    full.prepare = [] { redirect(STDOUT_FILENO, "/dev/full", O_WRONLY); };
    EXPECT_EQ(run(full), (Result{2, "", "magicgrep: write error: No space left on device\n"}));
}

TEST_P(Process, ClosedStandardDescriptorsAreErrors) {
    many(1);
    Command closed = command(shebang, "f0\n");
    closed.prepare = [] { close(STDIN_FILENO); };
    EXPECT_EQ(run(closed), (Result{2, "", "magicgrep: standard input: Bad file descriptor\n"}));
    closed.prepare = [] { close(STDOUT_FILENO); };
    EXPECT_EQ(run(closed), (Result{2, "", "magicgrep: write error: Bad file descriptor\n"}));
}

TEST_P(Process, TwentyDescriptorsAreEnoughForAnyThreadCount) {
    const Many made = many(3000);
    Command limited = command(shebang + Strings{"--threads=64", "--chunk=40"}, made.list);
    limited.prepare = [] { set_limit(RLIMIT_NOFILE, 20); };
    EXPECT_EQ(run(limited), (Result{0, made.matches, ""}));
    limited.argv = limited.argv + Strings{"-c", ".", "-"};
    EXPECT_EQ(run(limited), (Result{0, "1100\n", ""}));
}

TEST_P(Process, StatsNameTheModeThatRan) {
    const Result result = call(shebang + Strings{"--stats", "-c"}, many(30).list);
    EXPECT_EQ(result.out, "10\n");
    const std::string mode = GetParam() == "auto" ? "(anycall|uring|burst) \\(auto: "
                                                  : GetParam() + " \\(set by ANYCALL_MODE";
    EXPECT_THAT(result.err,
                ContainsRegex("^magicgrep: mode=" + mode +
                              ".*\\) items=30 transitions=[0-9]+ kernel_calls=[0-9]+\n$"));
    const std::string calls = ac_has_openat2_regular() ? "8" : "14";
    EXPECT_THAT(call(shebang + Strings{"--stats", "--mode=sys"}, "f0\nf1\n").err,
                HasSubstr("mode=sys (set by --mode) items=2 transitions=" + calls +
                          " kernel_calls=" + calls + "\n"));
}

TEST_P(Process, DiagnosticsStartWithTheNameItWasCalledBy) {
    Command renamed = command(shebang, "gone\n");
    renamed.called_as = "/opt/mg";
    EXPECT_THAT(run(renamed).err, StartsWith("mg: gone: "));
}

TEST_P(Process, TheLocaleIsAllOrNothing) {
    const auto name_under = [&](const Strings& variables) {
        Command missing = command(shebang, "é\n");
        missing.environment = missing.environment + Strings{"LC_ALL="} + variables;
        const std::string said = run(missing).err;
        return said.substr(0, said.rfind(':'));
    };
    const std::string as_text = "magicgrep: é";
    const std::string as_bytes = R"(magicgrep: ''$'\303\251')";
    EXPECT_EQ(name_under({"LANG=C.UTF-8"}), as_text);
    EXPECT_EQ(name_under({"LANG=C", "LC_CTYPE=C.UTF-8"}), as_text);
    EXPECT_EQ(name_under({"LANG=nowhere", "LC_ALL=C.UTF-8"}), as_text);
    EXPECT_EQ(name_under({"LANG=nowhere.UTF-8"}), as_bytes);
    EXPECT_EQ(name_under({"LANG=C.UTF-8", "LC_PAPER=nowhere"}), as_bytes);
    EXPECT_EQ(name_under({"LANG=nowhere", "LC_CTYPE=C.UTF-8"}), as_bytes);
}

TEST(ModeChoice, WithoutIoUringAutoGoesOnAndTheModeItselfIsAnError) {
    const Strings arguments = {tool("magicgrep"), "--type=elf", "/bin/sh"};
    Command denied = {.argv = arguments,
                      .prepare = [] { deny_system_call(SYS_io_uring_setup, EPERM); }};
    EXPECT_EQ(run(denied), (Result{0, "/bin/sh\n", ""}));
    denied.argv = arguments + Strings{"--stats"};
    EXPECT_THAT(run(denied).err, StartsWith("magicgrep: mode=burst (auto: "));
    denied.argv = arguments + Strings{"--mode=uring"};
    const Result refused = run(denied);
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr("mode uring is not available: cannot set up io_uring"));
}

// As when RLIMIT_MEMLOCK has room for the ring and no more.
TEST(ModeChoice, TheRingDoesWithoutARegisteredBuffer) {
    const Strings arguments = {tool("magicgrep"), "--mode=uring", "--stats",
                               "--type=elf",      "/bin/sh",      "/etc/passwd"};
    const Result refused =
        run({.argv = arguments, .prepare = [] {
                 deny_operation(SYS_io_uring_register, IORING_REGISTER_BUFFERS, ENOMEM);
             }});
    EXPECT_EQ(refused.out, "/bin/sh\n");
    // The same counts: no file fell back to plain calls.
    EXPECT_EQ(refused, run({.argv = arguments}));
}

TEST(ModeChoice, AnycallIsNeverASilentFallback) {
    // Refused with or without the module.
    const Result result = run({.argv = {tool("magicgrep"), "--type=elf", "/bin/sh"},
                               .environment = {"ANYCALL_MODE=anycall"},
                               .prepare = enter_seccomp});
    EXPECT_EQ(result.status, 2);
    EXPECT_EQ(result.out, "");
    EXPECT_THAT(result.err, ContainsRegex("^magicgrep: mode anycall is not available: .+; .+"));
}

TEST(ModeChoice, ABadVariableIsAnErrorUnlessAnOptionOverridesIt) {
    Command bad = {.argv = {tool("magicgrep"), "--type=elf", "/bin/sh"},
                   .environment = {"ANYCALL_MODE=fast", "ANYCALL_THREADS=many"}};
    EXPECT_THAT(run(bad).err, HasSubstr("invalid ANYCALL_MODE value 'fast'"));
    bad.argv.emplace_back("--mode=sys-burst");
    EXPECT_THAT(run(bad).err, HasSubstr("invalid ANYCALL_THREADS value 'many'"));
    bad.argv.emplace_back("--threads=2");
    EXPECT_EQ(run(bad), (Result{0, "/bin/sh\n", ""}));
}

}  // namespace
}  // namespace ac::test
