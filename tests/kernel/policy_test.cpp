// anycall policy check.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support/command.h"
#include "tests/support/temp_dir.h"

namespace ac::test {
namespace {

using testing::HasSubstr;

class PolicyCheck : public testing::Test {
  protected:
    Result check(const std::string& text) const {
        dir.file("p", text);
        return run({.argv = {tool("anycall"), "policy", "check", "p"},
                    .directory = dir.path(),
                    .unprivileged = true});
    }

    void expect_error(const std::string& text, const std::string& start) const {
        const Result result = check(text);
        EXPECT_EQ(result.status, 1) << text;
        EXPECT_EQ(result.out, "") << text;
        EXPECT_THAT(result.err, testing::StartsWith("anycall: " + start)) << text;
    }

    const TempDir dir;
};

TEST_F(PolicyCheck, AFileThatListsNobodyAdmitsEveryone) {
    const Result result = check("[default]\nmax_pinned_kib = 16384");
    EXPECT_EQ(result, check(""));
    EXPECT_THAT(result.out,
                HasSubstr("magic: for everyone; reads with 'close', 'openat', 'pread64'\n"));
    EXPECT_THAT(result.out, HasSubstr("walk: for everyone; reads with "));
    EXPECT_THAT(result.out, HasSubstr("unpack: for everyone; writes with "));
}

TEST_F(PolicyCheck, TheShippedPolicyNarrowsOnlyTheUsers) {
    std::string shipped = read_file(ANYCALL_BUILD_DIR "/share/anycall/policy.toml");
    EXPECT_EQ(check(shipped), check("[default]\nusers = [0]"));

    // Its examples hold too.
    shipped.erase(0, shipped.find("#[program."));
    shipped.erase(shipped.find("# So that"),
                  shipped.rfind("#[program.") - shipped.find("# So that"));
    std::erase(shipped, '#');
    EXPECT_THAT(check(shipped).out, HasSubstr("vector_open: disabled\n"));
}

TEST_F(PolicyCheck, AProgramsTableOverridesTheDefault) {
    const Result result = check(
        "[program.magic]\nenabled = true\ngroups = ['root']\n"
        "[default]\nenabled = false\nwrite = false\n");
    EXPECT_THAT(result.out, HasSubstr("magic: for the listed users and groups; reads with "));
    EXPECT_THAT(result.out, HasSubstr("unpack: disabled\n"));
}

TEST_F(PolicyCheck, AFileFromBeforeAProgramWasAddedStillLoads) {
    const std::string no_writers =
        "[default]\nwrite = false\n[program.unpack]\nenabled = "
        "false\n[program.vector_open]\nenabled = false\n";
    const Result result = check(no_writers);
    EXPECT_THAT(result.out, HasSubstr("walk: for everyone"));
    EXPECT_THAT(result.out, HasSubstr("remove: disabled\n"));
    expect_error(no_writers + "[program.remove]",
                 "p:2:1: the program 'remove' declares that it writes");
}

TEST_F(PolicyCheck, AProgramThatNeedsMoreIsNamedWithTheCall) {
    expect_error(
        "[program.walk]\n\ncalls = ['openat', 'close', 'getdents64', 'statx', 'getxattrat']",
        "p:3:1: the program 'walk' refers to 'listxattrat', 'readlinkat', which");
    expect_error("[program.vector_open]\nwrite = false",
                 "p:2:1: the program 'vector_open' declares that it writes, with 'openat'");
}

TEST_F(PolicyCheck, EachMistakeHasItsLineAndCause) {
    std::string many = "0";
    for (int id = 1; id <= 64; id++) many += "," + std::to_string(id);
    for (const auto& [line, error] : std::initializer_list<std::pair<std::string, std::string>>{
             {"max_call = 1", "p:2:1: unknown key 'max_call'"},
             {"external = true", "p:2:1: unknown key 'external'"},
             {"write = 'no'", "p:2:9: 'write' must be true or false"},
             {"max_calls = 0", "p:2:13: 'max_calls' takes a whole number from 1 to"},
             {"max_time_ms = 4294967296", "p:2:15: 'max_time_ms' takes a whole number"},
             {"max_pinned_kib = 1.5", "p:2:18: 'max_pinned_kib' takes a whole number"},
             {"calls = 'close'", "p:2:9: 'calls' must be a list"},
             {"calls = ['close',\n'exec']", "p:3:1: unknown call 'exec'; there are 'close', "},
             {R"(users = ["root\u0000\u001b"])", R"(p:2:10: unknown user 'root'$'\000\033')"},
             {"groups = ['no such']", "p:2:11: unknown group 'no such'"},
             {"users = [-1]", "p:2:10: 'users' takes a whole number"},
             {"users = [" + many + "]", "p:2:9: 'users' takes at most 64"},
             {"[program.magik]", "p:2:10: unknown program 'magik'"},
             {"[program]\nmagic = 1", "p:3:9: 'magic' must be a table"},
             {"[programs.magic]", "p:2:2: unknown key 'programs'"},
             {"write = true\nwrite = true", "p:3:"},
             {"\033[2J", "p:2:1: "}}) {
        expect_error("[default]\n" + line, error);
    }
}

class ObjectCheck : public PolicyCheck {
  protected:
    Result check_object(const std::string& content, const std::string& policy = "") const {
        dir.file("p", policy);
        dir.file("o", content);
        return run(
            {.argv = {tool("anycall"), "policy", "check", "p", "o"}, .directory = dir.path()});
    }

    const std::string reader = read_file(ANYCALL_BUILD_DIR "/tests/kernel/reader.bpf.o");
    const std::string relay = read_file(ANYCALL_BUILD_DIR "/tests/kernel/relay.bpf.o");
};

TEST_F(ObjectCheck, AFileMayHoldSeveralObjects) {
    const Result both = {0, check_object(reader).out + check_object(relay).out};
    EXPECT_THAT(both.out, testing::MatchesRegex("reader: [^\n]*\nrelay: [^\n]*\n"));
    EXPECT_EQ(check_object(reader + relay), both);
    EXPECT_EQ(check_object(reader + std::string(16, 0) + relay + std::string(3, 0)), both);
}

TEST_F(ObjectCheck, ADamagedPartIsNamed) {
    for (const std::string& rest : {std::string("junk"), relay.substr(0, relay.size() / 2)}) {
        EXPECT_THAT(check_object(reader + rest).err,
                    HasSubstr("cannot load object 2 of 'o': it is not an eBPF object"));
    }
    EXPECT_THAT(check_object(reader + '\0' + relay).err,
                HasSubstr("offset " + std::to_string(reader.size() + 1) + " belong to no eBPF"));
}

TEST_F(ObjectCheck, APolicyCanWithholdTheCopies) {
    const std::string calls =
        "[default]\ncalls = ['close', 'epoll_create1', 'epoll_ctl', 'epoll_pwait', 'faccessat', "
        "'fcntl', 'fdatasync', 'getpeername', 'getsockname', 'newfstatat', 'ppoll', 'pwrite64', "
        "'readv', 'writev', 'copy_from_caller'";
    EXPECT_THAT(check_object(relay, calls + "]").err,
                HasSubstr("refers to 'copy_to_caller', which 'calls' does not allow"));
    EXPECT_EQ(check_object(relay, calls + ", 'copy_to_caller']"), check_object(relay));
}

TEST_F(PolicyCheck, AFileThatCannotBeReadIsAnError) {
    EXPECT_EQ(
        run({.argv = {tool("anycall"), "policy", "check", "absent"}, .directory = dir.path()}),
        (Result{1, "", "anycall: cannot read 'absent': No such file or directory\n"}));
}

}  // namespace
}  // namespace ac::test
