// The programs in programs/, and generated ones, must behave as they do when cc builds them.
#include <gmock/gmock.h>

#include <csignal>
#include <set>

#include "tests/support/every_mode.h"

namespace ac::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

Strings region_modes() {
    return anycall_is_under_test() ? Strings{"anycall"} : Strings{"burst", "bytecode"};
}

std::string program(const std::string& name) { return ANYCALL_BUILD_DIR "/tests/regions/" + name; }

Result run_in_new_directory(const Strings& argv, const Strings& environment) {
    const TempDir dir(memory_directory());
    return run({.argv = argv, .directory = dir.path(), .environment = environment});
}

class Regions : public testing::TestWithParam<std::string> {
  protected:
    static void load(const std::string& name) {
        static std::set<std::string> loaded;
        if (!anycall_is_under_test() || !loaded.insert(name).second) return;
        ASSERT_EQ(run({.argv = {tool("anycall"), "load", program(name + ".bpf.o")}}).err, "");
    }

    // These modes never fall back: the program fails instead.
    static Result expect_same(const std::string& name, const Strings& arguments = {}) {
        load(name);
        const Result result = run_in_new_directory(Strings{program(name)} + arguments,
                                                   {"ANYCALL_MODE=" + GetParam()});
        EXPECT_EQ(result, run_in_new_directory(Strings{program(name + "_plain")} + arguments, {}));
        return result;
    }

    static Result process(const std::string& name) { return expect_same("process", {name}); }
};

TEST_P(Regions, TakeEveryKindOfValue) {
    EXPECT_THAT(expect_same("language").out, HasSubstr("\n9592 -902\n"));
}

TEST_P(Regions, PassTheVerifierHoweverAwkward) { EXPECT_EQ(expect_same("awkward").status, 0); }

TEST_P(Regions, HaveTheResultsOfLibc) { EXPECT_EQ(expect_same("library").status, 0); }

TEST_P(Regions, AgreeWithCcOnGeneratedPrograms) {
    for (const char* name : {"generated_1", "generated_2", "generated_3"}) {
        EXPECT_EQ(expect_same(name).status, 0);
    }
}

TEST_P(Regions, SeeEintrOnlyWherePlainCDoes) {
    EXPECT_EQ(process("interrupt").out, std::to_string(-EINTR) + "\n");
    EXPECT_EQ(process("poll").out, std::to_string(-EINTR) + "\n");
    EXPECT_EQ(process("restart").out, std::to_string('x') + "\n");
}

TEST_P(Regions, LoseNoStoreToASignal) {
    EXPECT_EQ(process("timer").out, "300\n");
    EXPECT_EQ(process("nested").out, "300\n");
}

TEST_P(Regions, FaultWherePlainCDoes) {
    for (const char* name : {"give-up-r", "give-up-w"}) {
        EXPECT_EQ(process(name), (Result{128 + SIGSEGV, "before\n", ""}));
    }
}

TEST_P(Regions, CanGiveUp) {
    EXPECT_EQ(process("give-up-a").status, 128 + SIGABRT);
    EXPECT_EQ(process("give-up-e").status, 3);
    EXPECT_THAT(process("give-up-o").err, HasSubstr("buffer overflow detected"));
    EXPECT_EQ(process("give-up-p").err, "give-up-p: Not a directory\n");
}

TEST_P(Regions, RunInThreadsAndChildren) {
    EXPECT_EQ(process("threads").out, "4800\n");
    EXPECT_EQ(process("cancel").out, "-8\n");
    EXPECT_EQ(process("pending").out, "4800\n");
    EXPECT_EQ(process("fork").status, 0);
}

TEST_P(Regions, LeaveTheLowDescriptorsToTheProgram) { EXPECT_EQ(process("descriptors").status, 0); }

TEST_P(Regions, GoOnAfterTheProgramClosesEveryDescriptor) {
    load("process");
    for (const char* name : {"close-region", "close-own"}) {
        EXPECT_EQ(run_in_new_directory({program("process"), name}, {}), (Result{0, "600\n", ""}));
    }
}

TEST_P(Regions, SayWhereTheyRan) {
    load("process");
    const char* said = GetParam() == "anycall"    ? "2 calls in 2 transitions, in the kernel"
                       : GetParam() == "bytecode" ? "2 calls in 2 transitions, as bytecode"
                                                  : "natively, because a native mode was asked for";
    EXPECT_EQ(run_in_new_directory({program("process"), "fork"},
                                   {"ANYCALL_STATS=1", "ANYCALL_MODE=" + GetParam()})
                  .err,
              std::string("process_count: ") + said + "\n");
}

// In the VM the kernel is lost in the middle of the call, and on the host it was never there.
TEST_P(Regions, GoOnNativelyUnlessTheKernelWasDemanded) {
    load("process");
    const Result result =
        run_in_new_directory({program("process"), "confine"}, {"ANYCALL_STATS=1"});
    EXPECT_EQ(result.out, "300\n");
    EXPECT_THAT(result.err, ContainsRegex(anycall_is_under_test() ? "in the kernel until .*seccomp"
                                                                  : "natively, because "));

    const Result demanded =
        run_in_new_directory({program("process"), "confine"}, {"ANYCALL_MODE=anycall"});
    EXPECT_EQ(demanded.status, 125);
    EXPECT_THAT(demanded.err,
                HasSubstr("process: cannot run 'process_count' as ANYCALL_MODE asks: "));
}

INSTANTIATE_TEST_SUITE_P(Modes, Regions, testing::ValuesIn(region_modes()),
                         [](const auto& one) { return one.param; });

}  // namespace
}  // namespace ac::test
