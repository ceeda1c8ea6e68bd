// Which programs get in: past the verifier, the loader, and the module.
#include "tests/kernel/fixture.h"
#include "utils/anycall/verifier_log.h"

namespace ac::test {
namespace {

class Admission : public KernelTest {
  protected:
    // What `anycall load` says as it refuses an object.
    static std::string refusal(const std::string& object) {
        const uint32_t before = module_info().programs;
        const Result result = anycall({"load", test_object(object)});
        EXPECT_EQ(result.status, 1) << result;
        EXPECT_EQ(module_info().programs, before);
        return result.err;
    }

    // The verifier's reason, a hint, and the last instructions that it reached.
    static std::string verdict_on(const std::string& object) {
        std::string said = refusal(object);
        EXPECT_THAT(said, HasSubstr("the verifier rejected it"));
        return said;
    }

    static void expect_reason(const std::string& object, const std::string& reason,
                              const std::string& hint) {
        EXPECT_THAT(verdict_on(object),
                    testing::ContainsRegex("^[^\n]*rejected it: [^\n]*" + reason +
                                           "[^\n]*\n(  at [^\n]*\n)?  hint: [^\n]*" + hint));
    }
};

TEST_F(Admission, AFlawedVerifierGetsOnlyTheBuiltInPrograms) {
    const bool is_flawed = is_linux_6_1();
    const auto load = [](const std::string& object) {
        return run({.argv = {ANYCALL_BUILD_DIR "/bin/anycall", "load", object}});
    };
    EXPECT_EQ(load(ANYCALL_BUILD_DIR "/bpf/getpid.bpf.o"), Result{});
    const Result external = load(test_object("mapping"));
    EXPECT_EQ(external.status, is_flawed ? 1 : 0);
    const std::string words = "only the built-in programs can be loaded";
    EXPECT_EQ(external.err.find(words) != std::string::npos, is_flawed);
    EXPECT_EQ(anycall({"status"}, true).out.find(words) != std::string::npos, is_flawed);
}

TEST_F(Admission, TheValidTwinLoadsAndWritesItsWindow) {
    ASSERT_EQ(anycall({"load", test_object("mapping")}), Result{});
    const Pinned<std::array<char, 64>> job;
    EXPECT_EQ(job.run({"mapping", 1}), Outcome{});
    EXPECT_EQ(job->back(), 1);
}

TEST_F(Admission, VerifierRejectsAMissingNullCheck) {
    expect_reason("missing_null_check", "invalid mem access 'mem_or_null'", "for null");
}

TEST_F(Admission, VerifierRejectsAnAccessOutOfBounds) {
    expect_reason("out_of_bounds", "mem_size=64 off=64 size=1", "ac_index");
    expect_reason("unmasked", "unbounded memory access", "ac_index");
}

TEST_F(Admission, VerifierRejectsLoopsWithoutABound) {
    expect_reason("unbounded_loop", "infinite loop", "AC_NEXT");
}

// A real verifier takes seconds to give up on nested loops.
TEST(VerifierLog, ALoopThatIsTooLongGetsTheHintOnLoops) {
    for (const std::string reason : {"The sequence of 8193 jumps is too complex.",
                                     "BPF program is too large. Processed 1000001 insn"}) {
        EXPECT_THAT(admin::explain_rejection("; row++ @ a.c:3\n7: (07) r1 += 1 ; R1=9\n" + reason +
                                             "\nprocessed 9 insns\n-- END PROG LOAD LOG --\n"),
                    testing::StartsWith("the verifier rejected it: " + reason +
                                        "\n  at a.c:3: row++\n  hint: the verifier follows every"));
    }
}

TEST_F(Admission, LoaderNamesAFunctionOfLibc) {
    EXPECT_THAT(refusal("libc_call"), AllOf(HasSubstr("it refers to 'strcmp', which is not the"),
                                            HasSubstr("hint: a program has no libc")));
}

TEST_F(Admission, AllTheObjectsOfAFileAreLoadedOrNone) {
    const auto load = [&](const char* second) {
        dir.file("both", read_file(test_object("mapping")) + read_file(test_object(second)));
        return anycall({"load", dir / "both"});
    };
    const uint32_t before = module_info().programs;
    EXPECT_THAT(load("unmasked").err, HasSubstr("cannot load object 2 of "));
    EXPECT_EQ(module_info().programs, before);
    EXPECT_EQ(load("admission"), Result{});
    EXPECT_EQ(Pinned<char>().run({"mapping", 1}), Outcome{});
    EXPECT_EQ(Pinned<char>().run({"admission", 1}), (Outcome{.result = 42}));
}

TEST_F(Admission, ARejectionNamesItsSourceLine) {
    if (is_linux_6_1()) GTEST_SKIP() << "this verifier's log names no lines";
    EXPECT_THAT(verdict_on("out_of_bounds"),
                HasSubstr("\n  at mapping.bpf.c:21: if (bytes) bytes[SIZE] = 1;\n"));
}

TEST_F(Admission, ARejectionInsideTheKitNamesTheAuthorsLine) {
    if (is_linux_6_1()) GTEST_SKIP() << "this verifier's log names no lines";
    EXPECT_THAT(verdict_on("unmasked"),
                testing::ContainsRegex("\n  at unmasked.bpf.c:[0-9]+: window->word = ac_load"));
}

TEST(VerifierLog, KeepsTheReasonBeforeALongExplanation) {
    const auto lines = [](const std::string& line) {
        std::string text;
        for (int count = 0; count < 40; count++) text += "\n" + line;
        return text;
    };
    const std::string end = "\nthe reason\nVerification failed: so" + lines("why");
    const std::string tail = admin::tail_of("the start" + lines("step") + end);
    EXPECT_THAT(tail, AllOf(testing::StartsWith("\nstep"), testing::EndsWith(end)));
}

TEST_F(Admission, VerifierRejectsAMissingUnmap) {
    expect_reason("missing_unmap", "Unreleased reference", "anycall_unmap");
}

TEST_F(Admission, VerifierRejectsAUseAfterUnmap) {
    EXPECT_THAT(verdict_on("use_after_unmap"),
                AllOf(HasSubstr("call anycall_unmap"), HasSubstr("invalid mem access 'scalar'")));
}

TEST_F(Admission, VerifierRejectsABareUserPointer) {
    EXPECT_THAT(verdict_on("bare_user_pointer"),
                AllOf(HasSubstr(is_linux_6_1() ? "rejected it" : "\n  at mapping.bpf.c:23:"),
                      HasSubstr("invalid mem access 'scalar'")));
}

TEST_F(Admission, VerifierRejectsAMappingThatTheProgramMadeUp) {
    EXPECT_THAT(verdict_on("forged_mapping"),
                testing::ContainsRegex("(pointer type|expected) STRUCT anycall_mapping"));
}

TEST_F(Admission, ConstantsAndTheWholeContextAreAllowed) {
    EXPECT_EQ(Pinned<char>().run(register_test_program("admission")), (Outcome{.result = 42}));
}

TEST_F(Admission, LoaderRefusesOtherHelpers) {
    EXPECT_THAT(refusal("other_helper"), HasSubstr("only bpf_loop is allowed"));
}

TEST_F(Admission, LoaderRefusesForeignKfuncsAndVariablesByName) {
    EXPECT_THAT(refusal("foreign_kfunc"), HasSubstr("'bpf_rcu_read_lock', which is not the"));
    EXPECT_THAT(refusal("kernel_variable"), HasSubstr("'bpf_prog_active', which is not the"));
}

TEST_F(Admission, LoaderRefusesWhatIsNotOneOfOurPrograms) {
    EXPECT_THAT(refusal("no_hash"), HasSubstr("was not defined with AC_PROGRAM"));
    EXPECT_THAT(refusal("other_type"), HasSubstr("not of the type syscall"));
    const std::string whole = read_file(test_object("mapping"));
    for (const std::string& content : {std::string(), whole.substr(0, whole.size() / 2)}) {
        dir.file("object", content);
        const Result result = anycall({"load", dir / "object"});
        EXPECT_EQ(result.status, 1);
        EXPECT_THAT(result.err, HasSubstr("it is not an eBPF object"));
    }
}

TEST_F(Admission, LoaderRefusesAProgramWithoutADeclaration) {
    EXPECT_THAT(refusal("no_declaration"), HasSubstr("add AC_WRITES_WITH(fsync) to its source"));
}

TEST_F(Admission, ModuleRefusesAWritableMapAndAnAccessPastTheContext) {
    for (const char* object : {"writable_map", "past_context"}) {
        const admin::Verified program = verify_test_program(object);
        EXPECT_EQ(try_install(Device().fd(), {program.id, program.fd.get()}), EACCES) << object;
    }
    EXPECT_THAT(refusal("writable_map"), HasSubstr("a map that can change"));
}

TEST_F(Admission, OneRejectedObjectKeepsTheOthersOut) {
    const uint32_t before = module_info().programs;
    EXPECT_EQ(anycall({"load", test_object("mapping"), test_object("no_hash")}).status, 1);
    EXPECT_EQ(module_info().programs, before);
}

}  // namespace
}  // namespace ac::test
