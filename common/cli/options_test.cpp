#include "common/cli/options.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "common/io/diagnostics.h"
#include "tests/support/command.h"

namespace ac {
namespace {

using test::Strings;
using testing::ElementsAre;
using testing::HasSubstr;

// What was applied, in order, then each operand in <>; or what was printed about a bad word.
Strings parse(Strings words, bool report_all = false) {
    Strings log;
    const auto note = [&](const ParsedOption& given) {
        log.push_back(given.value != nullptr ? given.option + "=" + given.value : given.option);
    };
    Options options({"tool", "[FILE]...", "Does things.", ""});
    options.flag("-a,--all", "", [&] { log.emplace_back("all"); });
    options.value("-t,--threshold", "N", "a number", note);
    options.optional_value("--time", "WORD", "a word", note);
    options.value("--time-style", "STYLE", "", note);
    options.optional_value("-F,--classify", "WHEN", "", note);
    options.own_options();
    options.value("--threads", "N", "a number", note);
    if (report_all) options.report_all_errors();

    words.insert(words.begin(), "tool");
    std::vector<char*> argv;
    for (std::string& word : words) argv.push_back(word.data());
    testing::internal::CaptureStderr();
    try {
        for (const std::string_view one : options.parse(argv)) {
            log.push_back("<" + std::string(one) + ">");
        }
    } catch (const UsageError&) {
        return {testing::internal::GetCapturedStderr()};
    }
    testing::internal::GetCapturedStderr();
    return log;
}

TEST(Options, TakesClustersAndBothFormsOfAValue) {
    EXPECT_THAT(parse({"-aat5", "-t", "-6", "--threshold=", "--threshold", "--"}),
                ElementsAre("all", "all", "-t=5", "-t=-6", "--threshold=", "--threshold=--"));
}

TEST(Options, AnOptionalValueNeedsItsEqualsSign) {
    EXPECT_THAT(parse({"--time", "d", "--time=use", "-Fa"}),
                ElementsAre("--time", "--time=use", "-F", "all", "<d>"));
}

TEST(Options, AbbreviationsGoByGnusNamesAlone) {
    EXPECT_THAT(parse({"--th=1", "--thre", "2", "--threads", "3", "--threads=4", "--time-=x"}),
                ElementsAre("--threshold=1", "--threshold=2", "--threads=3", "--threads=4",
                            "--time-style=x"));
    EXPECT_THAT(parse({"--thread=1"}), ElementsAre("tool: unrecognized option '--thread=1'\n"));
    EXPECT_THAT(parse({"--t"}), ElementsAre("tool: option '--t' is ambiguous; possibilities: "
                                            "'--threshold' '--time' '--time-style'\n"));
}

TEST(Options, OperandsStayAsTheyAre) {
    EXPECT_THAT(
        parse({"[id]", "-a", "[a,b]", "", "-", "--", "-a", "--threads", "\xff"}),
        ElementsAre("all", "<[id]>", "<[a,b]>", "<>", "<->", "<-a>", "<--threads>", "<\xff>"));
    EXPECT_THAT(parse({"-t", "[1,2]", "-t", "--threads"}), ElementsAre("-t=[1,2]", "-t=--threads"));
}

TEST(Options, PosixlyCorrectStopsAtTheFirstOperand) {
    setenv("POSIXLY_CORRECT", "", 1);
    const Strings seen = parse({"-a", "x", "-a", "--"});
    unsetenv("POSIXLY_CORRECT");
    EXPECT_THAT(seen, ElementsAre("all", "<x>", "<-a>", "<-->"));
}

TEST(Options, ReportsTheFirstBadWordOrAll) {
    EXPECT_THAT(parse({"-z", "--all=1"}), ElementsAre("tool: invalid option -- 'z'\n"));
    EXPECT_THAT(parse({"-z", "--all=1", "--threads"}, true),
                ElementsAre("tool: invalid option -- 'z'\n"
                            "tool: option '--all' doesn't allow an argument\n"
                            "tool: option '--threads' requires an argument\n"));
}

TEST(Options, HelpComesFromTheDefinitions) {
    testing::internal::CaptureStdout();
    EXPECT_THROW(parse({"--he"}), EarlyExit);
    testing::internal::GetCapturedStderr();
    const std::string help = testing::internal::GetCapturedStdout();
    for (const char* line : {"  -t, --threshold=N", "      --time[=WORD]", "      --threads=N"}) {
        EXPECT_THAT(help, HasSubstr(line));
    }
    EXPECT_THAT(help, testing::Not(HasSubstr("--classify")));
}

TEST(Options, OperandsCanComeInTheirTurn) {
    Strings log;
    Options options;
    options.flag("-a", "", [&] { log.emplace_back("all"); });
    options.operands_in_order([&](std::string_view operand) { log.emplace_back(operand); });
    Strings words = {"tool", "x", "-a", "y", "--", "-a"};
    std::vector<char*> argv;
    for (std::string& word : words) argv.push_back(word.data());
    setenv("POSIXLY_CORRECT", "", 1);
    EXPECT_THAT(options.parse(argv), ElementsAre());
    unsetenv("POSIXLY_CORRECT");
    EXPECT_THAT(log, ElementsAre("x", "all", "y", "-a"));
}

TEST(Options, NumbersAreWholeAndInRange) {
    EXPECT_EQ(number_in_range({"--n", "010"}, 0, 99), 10);
    EXPECT_EQ(number_in_range({"--n", "0x1F"}, 0, 99), 31);
    for (const char* bad : {"", "0", "100", "-1", "1x", " 1", "0x", "99999999999999999999"}) {
        EXPECT_THROW(number_in_range({"--n", bad}, 1, 99), UsageError) << bad;
    }
}

}  // namespace
}  // namespace ac
