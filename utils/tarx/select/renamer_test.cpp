#include "utils/tarx/select/renamer.h"

#include <gmock/gmock.h>

#include "utils/tarx/cli/testing.h"

namespace ac::tarx {
namespace {

using test::Strings;
using testing::ElementsAre;

// The new names, and then the messages.
Strings renamed(const Strings& options, const Strings& names) {
    MessageLog log;
    Renamer renamer(settings_of(test::operator+({"-tf", "top.tgz"}, options)).rename, log);
    Strings results;
    for (const std::string& name : names) {
        Member member;
        member.name = name;
        renamer.rename(member);
        results.push_back(member.name);
    }
    return test::operator+(results, log.lines);
}

std::string transformed(const std::string& expression, const std::string& name) {
    return renamed({"--transform", expression}, {name})[0];
}

TEST(Renamer, ReportsEachUnsafeStartOnce) {
    EXPECT_THAT(
        renamed({}, {"/a", "/b/", "a/../../c", "..d/e..", "/"}),
        ElementsAre("a", "b/", "c", "..d/e..", ".", "Removing leading `/' from member names",
                    "Removing leading `a/../../' from member names"));
    EXPECT_THAT(renamed({"-P"}, {"/a", "../b"}), ElementsAre("/a", "../b"));
}

TEST(Renamer, QuotesWhatItReports) {
    EXPECT_THAT(renamed({}, {"\033[H/../a"}),
                ElementsAre("a", "Removing leading `\\033[H/../' from member names"));
}

TEST(Renamer, NoOptionMakesANameAbsolute) {
    EXPECT_THAT(renamed({"--strip-components=1"}, {"a//etc/x", "a/b/", "a/", "a"}),
                ElementsAre("etc/x", "b/", "", ""));
    EXPECT_EQ(transformed("s,^,/../,", "a"), "a");
}

TEST(Renamer, AddsATopLevelWhereThereIsNone) {
    EXPECT_THAT(renamed({"--one-top-level"}, {"./", "./a//b", "top/a", "topic"}),
                ElementsAre("top/", "top/a/b", "top/a", "top/topic"));
}

TEST(Transform, TakesSedsFlagsAndEscapes) {
    EXPECT_EQ(transformed("s/a/x/2", "aaa"), "axa");
    EXPECT_EQ(transformed("s/A/x/2gi", "aaa"), "axx");
    EXPECT_EQ(transformed(R"(s,(.)(.*),\u\2\U\1\,\E&\&,x;s/$/!/)", "abc"), "BcA,abc&!");
}

// GNU tar hangs on the first and crashes on the second.
TEST(Transform, GetsPastEmptyMatches) {
    EXPECT_EQ(transformed("s/x*/-/g", "ab"), "-a-b");
    EXPECT_EQ(transformed(R"(s/\(x*\)a/\u\1b/)", "a"), "B");
    EXPECT_EQ(transformed("s/x*/-/99999999999999", "ab"), "ab");
}

}  // namespace
}  // namespace ac::tarx
