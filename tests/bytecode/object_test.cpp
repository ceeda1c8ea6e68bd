// What loading accepts, and what the instructions mean.
#include <random>

#include "tests/bytecode/fixture.h"
#include "tests/bytecode/programs/arithmetic.h"
#include "tests/bytecode/programs/unruly.h"
#include "tests/support/temp_dir.h"

namespace ac::test {
namespace {

using testing::HasSubstr;

TEST(Instructions, AgreeWithTheNativeBuild) {
    const Extension extension(compiled("bytecode/arithmetic"), sizeof(arithmetic_window));
    std::vector<__u64> values = {0,     1,     5,          31,         32,        63,
                                 -1ULL, -5ULL, 1ULL << 31, 1ULL << 32, 1ULL << 63};
    std::mt19937_64 random(1);
    while (values.size() < 50) values.push_back(random());
    for (const __u64 a : values) {
        for (const __u64 b : values) {
            arithmetic_window native = {a, b};
            auto& window = extension.window<arithmetic_window>() = native;
            __u64 calls = 0;
            ASSERT_EQ(arithmetic_program.run(&native, &calls), AC_DONE);
            ASSERT_EQ(extension.run(), "");
            ASSERT_EQ(memcmp(&window, &native, sizeof native), 0) << a << " and " << b;
        }
    }
}

// R0 after CODE, which finds A there and B in R2.
__u64 result_of(Code code, __u64 a, __u64 b) {
    constexpr int load = BPF_LDX | BPF_MEM | BPF_DW;
    code.insert(code.begin(),
                {instruction(load, 6, 1), instruction(load, 0, 6), instruction(load, 2, 6, 8)});
    code.insert(code.end(), {instruction(BPF_STX | BPF_MEM | BPF_DW, 6, 0),
                             instruction(BPF_ALU | BPF_MOV), exit_instruction});
    const Extension extension(object_of(code), 16);
    auto& window = extension.window<std::array<__u64, 2>>() = {a, b};
    EXPECT_EQ(extension.run(), "");
    return window[0];
}

TEST(Instructions, DefineWhatCDoesNot) {
    const auto operate = [](int code, __u64 a, __u64 b) {
        return result_of({instruction(code | BPF_X, 0, 2)}, a, b);
    };
    EXPECT_EQ(operate(BPF_ALU64 | BPF_DIV, 7, 0), 0);
    EXPECT_EQ(operate(BPF_ALU | BPF_DIV, 7, 1ULL << 32), 0);
    EXPECT_EQ(operate(BPF_ALU64 | BPF_MOD, -7ULL, 0), -7ULL);
    EXPECT_EQ(operate(BPF_ALU | BPF_MOD, -7ULL, 0), -7U);
    EXPECT_EQ(operate(BPF_ALU64 | BPF_LSH, 1, 65), 2);
    EXPECT_EQ(operate(BPF_ALU | BPF_ARSH, -4ULL, 33), -2U);
    EXPECT_EQ(result_of({instruction(BPF_ALU | BPF_END | BPF_TO_LE, 0, 0, 0, 16)}, 0x123456, 0),
              0x3456);
}

TEST(Instructions, EachJumpComparesAsItsNameSays) {
    // Whether it is taken for -1 and 1, for 1 and 1, and for 2 and 1.
    for (const auto& [operation, expected] : {std::pair{BPF_JEQ, "010"},
                                              {BPF_JNE, "101"},
                                              {BPF_JSET, "110"},
                                              {BPF_JGT, "101"},
                                              {BPF_JGE, "111"},
                                              {BPF_JLT, "000"},
                                              {BPF_JLE, "010"},
                                              {BPF_JSGT, "001"},
                                              {BPF_JSGE, "011"},
                                              {BPF_JSLT, "100"},
                                              {BPF_JSLE, "110"}}) {
        for (const int form : {BPF_JMP, BPF_JMP | BPF_X, BPF_JMP32, BPF_JMP32 | BPF_X}) {
            const __u64 ignored = BPF_CLASS(form) == BPF_JMP32 ? 5ULL << 32 : 0;
            std::string taken;
            for (const __u64 a : {-1ULL, 1ULL, 2ULL}) {
                const Code code = {instruction(form | operation, 0, 2, 1, 1),
                                   instruction(BPF_ALU | BPF_MOV)};
                taken += result_of(code, a ^ ignored, 1) != 0 ? '1' : '0';
            }
            EXPECT_EQ(taken, expected) << (form | operation);
        }
    }
}

TEST(Instructions, FindZerosWhereNothingWasSet) {
    // It ends with the status of a register and a local, and then sets the local for the next run.
    const Extension extension(
        object_of({instruction(BPF_LDX | BPF_MEM | BPF_DW, 0, 10, -8),
                   instruction(BPF_ALU64 | BPF_OR | BPF_X, 0, 7),
                   instruction(BPF_ST | BPF_MEM | BPF_DW, 10, 0, -8, 9), exit_instruction}),
        8);
    EXPECT_EQ(extension.run(), "");
    EXPECT_EQ(extension.run(), "");
}

TEST(Instructions, WildOnesAreRefusedOrStopped) {
    constexpr int wide = BPF_LD | BPF_IMM | BPF_DW;
    constexpr int call = BPF_JMP | BPF_CALL;
    const std::vector<std::pair<Code, std::string>> cases = {
        {{instruction(0xff)}, "not one of eBPF version 3"},
        {{instruction(BPF_ALU64 | BPF_DIV, 0, 0, 1, 1)}, "not one of eBPF version 3"},
        {{instruction(BPF_ALU64 | BPF_MOV, 11)}, "not one of eBPF version 3"},
        {{instruction(BPF_ALU64 | BPF_MOV, 10)}, "changes the frame pointer"},
        {{instruction(BPF_JMP | BPF_JA, 0, 0, 1)}, "jumps to a place that is no instruction"},
        {{instruction(BPF_JMP32 | BPF_JEQ, 0, 0, -2)}, "jumps to a place"},
        {{instruction(BPF_JMP | BPF_JA, 0, 0, 1), instruction(wide), instruction(0)},
         "jumps to a place"},
        {{instruction(wide)}, "runs past the end"},
        {{instruction(wide), exit_instruction}, "lacks its second half"},
        {{instruction(call, 0, BPF_PSEUDO_CALL, 0, INT32_MAX)}, "calls a place"},
        {{instruction(call, 0, BPF_PSEUDO_KFUNC_CALL, 0, 1000)}, "only bpf_loop is allowed"},
        {{instruction(call, 0, BPF_PSEUDO_KFUNC_CALL, 0, 0)}, "close, which it does not declare"},
        {{instruction(call, 0, BPF_PSEUDO_CALL, 0, -1)}, "more than 8 deep"},
        {{instruction(call, 0, 0, 0, BPF_FUNC_loop)}, "gives bpf_loop no function"},
        {{instruction(BPF_LDX | BPF_MEM | BPF_B)}, "reads through a pointer to nothing, 0"},
        {{instruction(BPF_ST | BPF_MEM | BPF_B, 10, 0, -513)},
         "writes bytes -1 to -1 of its stack"},
        {{instruction(BPF_LDX | BPF_MEM | BPF_DW, 0, 1, 9)},
         "bytes 9 to 16 of its context, which has 16"},
        {{instruction(BPF_STX | BPF_ATOMIC | BPF_DW, 10, 0, -12)}, "not aligned"},
        {{instruction(BPF_JMP | BPF_JA, 0, 0, -1)}, "budget of 1 ms"},
    };
    for (auto [code, reason] : cases) {
        code.push_back(exit_instruction);
        EXPECT_THAT(
            Extension(object_of(code), 8, {.max_time_ms = 1}).run(),
            testing::AllOf(testing::StartsWith("instruction 0 of syscall: "), HasSubstr(reason)));
    }
}

TEST(Loading, NamesTheLineThatItRefuses) {
    for (const auto& [fault, reason] :
         {std::pair<std::string, std::string>{"undeclared",
                                              "it calls getpid, which it does not declare"},
          {"unresolved", "it refers to 'strcmp', which it does not define"},
          {"variable", "it refers to 'counter', which is not a constant"},
          {"helper", "it calls helper 5, and only bpf_loop is allowed"}}) {
        EXPECT_EQ(Extension(compiled("bytecode/" + fault), 8).refusal(),
                  line_of("refused", fault) + reason);
    }
}

TEST(Loading, RefusesABadDeclarationGrantOrWindow) {
    const auto refusal = [](const char* declaration, const char* calls, size_t size = 8) {
        return Extension(object_of({exit_instruction}, declaration), size, {calls}).refusal();
    };
    EXPECT_EQ(refusal("reads: read, close", "close,getpid"), "");
    EXPECT_EQ(refusal("", ""), "it declares no calls");
    EXPECT_EQ(refusal("reads: \033[2J", ""),
              "its declaration lists '?[2J', which is not a kernel call");
    EXPECT_EQ(refusal("reads: write", ""), "it declares that it only reads, but also write");
    EXPECT_EQ(refusal("reads:", "rea"), "the grant lists 'rea', which is not a kernel call");
    EXPECT_EQ(refusal("writes: write", "write"), "the grant is only for reading, but lists write");
    EXPECT_THAT(refusal("reads:", "", 0), HasSubstr("from 1 byte to 64 MiB"));
    EXPECT_THAT(refusal("reads:", "", SIZE_MAX), HasSubstr("from 1 byte to 64 MiB"));
    EXPECT_EQ(Extension(compiled("bytecode/unruly"), 8).run(),
              "the program needs a window of more than 8 bytes");
}

TEST(Loading, SaysWhatIsWrongWithAFile) {
    const TempDir dir;
    dir.fifo("fifo");
    dir.file("empty", "");
    dir.file("two", compiled("bytecode/unruly") + compiled("bytecode/arithmetic"));
    dir.file("stray", object_of({instruction(0xff)}));
    dir.hole("huge", 1ULL << 30);
    for (const auto& [name, reason] : {std::pair{"absent", "No such file"},
                                       {"fifo", "not a regular file"},
                                       {"empty", "not an eBPF object"},
                                       {"two", "several objects"},
                                       {"stray", "instruction 0 of syscall"},
                                       {"huge", "larger than 64 MiB"}}) {
        ac_obstacle obstacle{};
        EXPECT_EQ(ac_job_load_file((dir / name).c_str(), 8, nullptr, &obstacle), nullptr);
        EXPECT_THAT(obstacle.cause, HasSubstr(reason));
    }
}

TEST(Loading, ADamagedObjectRunsOrGetsAPrintableReason) {
    const std::string whole = compiled("bytecode/arithmetic");
    std::mt19937 random(1);
    int failures = 0;
    for (int round = 0; round < 500; round++) {
        std::string object = whole;
        for (int count = 0; count < 8; count++)
            object[random() % object.size()] = static_cast<char>(random());
        if (round % 50 == 0) object.resize(random() % object.size());
        const std::string reason =
            Extension(object, sizeof(arithmetic_window), {.max_time_ms = 1}).run();
        EXPECT_TRUE(std::ranges::all_of(reason, [](char c) { return c >= ' ' && c <= '~'; }))
            << reason;
        failures += reason.empty() ? 0 : 1;
    }
    EXPECT_THAT(failures, testing::AllOf(testing::Gt(50), testing::Lt(500)));
}

TEST(Loading, AProgramCarriesItsOwnObject) {
    EXPECT_EQ(std::string(arithmetic_program.bytecode, arithmetic_program.bytecode_end),
              compiled("bytecode/arithmetic"));
    ac_program without = arithmetic_program;
    without.bytecode = without.bytecode_end = nullptr;
    ac_obstacle obstacle{};
    EXPECT_EQ(ac_job_open(&without, AC_BYTECODE, &obstacle), nullptr);
    EXPECT_STREQ(obstacle.cause, "the program 'arithmetic' was built without its bytecode");
}

TEST(Loading, TheModeRunsTheObjectAndNotTheTwin) {
    const std::string object = compiled("bytecode/unruly");
    const ac_program program = {.name = "unruly",
                                .window_size = sizeof(unruly_window),
                                .bytecode = object.data(),
                                .bytecode_end = object.data() + object.size()};
    ac_obstacle obstacle{};
    ac_job* job = ac_job_open(&program, AC_BYTECODE, &obstacle);
    ASSERT_NE(job, nullptr);
    auto& window = *static_cast<unruly_window*>(ac_job_window(job)) = {UNRULY_CALL, 3};
    EXPECT_TRUE(ac_job_run(job));
    EXPECT_EQ(window.result, getpid());
    EXPECT_EQ(ac_job_mode(job), AC_BYTECODE);
    EXPECT_EQ(ac_job_counts(job).transitions, 3);
    EXPECT_EQ(ac_job_counts(job).kernel_calls, 3);
    ac_job_close(job);
}

}  // namespace
}  // namespace ac::test
