#include "utils/findx/parser.h"

#include <gmock/gmock.h>

#include <sstream>

#include "utils/findx/grammar.h"
#include "utils/findx/plan.h"
#include "utils/findx/values.h"

namespace ac::findx {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class FindParser : public testing::Test {
  protected:
    Settings parsed(const std::string& text) {
        std::istringstream stream(text);
        std::vector<std::string> words(std::istream_iterator<std::string>(stream), {});
        std::vector<char*> pointers;
        pointers.reserve(words.size());
        for (std::string& word : words) pointers.push_back(word.data());
        Settings settings;
        parse_expression(pointers, settings, sinks_);
        return settings;
    }

    // Where each step goes, as "on_true/on_false".
    std::string branches(const std::string& text) {
        std::string all;
        for (const Step& step : parsed(text).expression) {
            all += std::to_string(step.on_true) + "/" + std::to_string(step.on_false) + " ";
        }
        return all;
    }

    fs::WalkOptions plan(const std::string& text) { return walk_options_for(parsed(text)); }

  private:
    Sinks sinks_;
};

std::string repeated(const std::string& text, size_t count) {
    std::string all;
    while (count-- > 0) all += text;
    return all;
}

TEST_F(FindParser, OperatorsBecomeBranches) {
    EXPECT_EQ(branches(""), "1/1 ");
    EXPECT_EQ(branches("-empty -o ! -readable -writable"), "3/1 4/2 3/4 4/4 ");
    EXPECT_EQ(branches("( -empty , -readable ) -print"), "1/1 2/3 3/3 ");
}

TEST_F(FindParser, TestsOfThePathGoFirstButPassNoAction) {
    const Expression steps = parsed("-empty -name a -print -empty -name b").expression;
    for (const size_t index : {0, 3}) EXPECT_TRUE(is_one_of<GlobTest>(steps[index].primary));
    EXPECT_TRUE(is_one_of<Print>(steps[2].primary));
}

TEST_F(FindParser, NestingHasALimitAndLengthHasNone) {
    const auto nested = [](size_t depth) {
        return repeated("( ", depth) + "-true" + repeated(" )", depth);
    };
    EXPECT_EQ(branches(nested(max_nesting)), "1/2 2/2 ");
    EXPECT_THAT([&] { parsed(nested(max_nesting + 1)); },
                ThrowsMessage<Error>(HasSubstr("at most 256")));
    EXPECT_THAT([&] { parsed("-regex " + repeated("\\([\\)]", 9000)); },
                ThrowsMessage<Error>(HasSubstr("at most 256")));
    EXPECT_EQ(branches(repeated("! ", 50'001) + "-true"), "2/1 2/2 ");
    EXPECT_EQ(parsed(repeated("-name a -o ", 20'000) + "-false").expression.size(), 20'002);
}

TEST_F(FindParser, WidthsHaveALimit) {
    EXPECT_NO_THROW(parsed("-printf %1000000p"));
    EXPECT_THAT([&] { parsed("-printf %.1000001d"); },
                ThrowsMessage<Error>(HasSubstr("at most 1000000")));
}

TEST_F(FindParser, SizesRoundUp) {
    const auto range = [](const char* text) {
        return std::pair(parse_size(text).min, parse_size(text).max);
    };
    EXPECT_THAT(range("2k"), testing::Pair(1025, 2048));
    EXPECT_THAT(range("-1M"), testing::Pair(0, 0));
    EXPECT_THAT(range("+1"), testing::Pair(513, UINT64_MAX));
}

TEST_F(FindParser, OnlyWhatIsSureToNeedAStatusGetsOneAhead) {
    const auto stats_files = [&](const char* text) {
        return (plan(text).stat_types & 1U << DT_REG) != 0;
    };
    EXPECT_FALSE(stats_files("-name *.c -type f -printf %p%i%y"));
    EXPECT_FALSE(stats_files("-regex .*c -ls"));
    EXPECT_FALSE(stats_files("-name .git -prune -o -print"));
    EXPECT_FALSE(stats_files("-magic elf"));
    EXPECT_TRUE(stats_files("-name *.c -ls"));
    EXPECT_FALSE(plan("-name *.c -type f").filter.needs_status());
    EXPECT_TRUE(plan("-size +1").filter.needs_status());
}

TEST_F(FindParser, NothingIsReadAheadOfAnActionThatMayChangeTheTree) {
    for (const char* text : {"-delete", "-exec x {} +", "-okdir x ;"}) {
        EXPECT_EQ(plan(text).read_ahead, fs::ReadAhead::none) << text;
    }
    EXPECT_EQ(plan("-prune").read_ahead, fs::ReadAhead::after_prepare);
    EXPECT_EQ(plan("-ls").read_ahead, fs::ReadAhead::full);
}

}  // namespace
}  // namespace ac::findx
