#include "common/fs/glob_set.h"

#include "common/format/testing.h"
#include "tests/support/temp_dir.h"

namespace ac::test {
namespace {

using fs::GlobSet;
using Glob = LocaleTest;

bool matches(std::string_view pattern, std::string_view path) {
    GlobSet set;
    set.add(pattern);
    return set.matches(path);
}

TEST_F(Glob, MatchesFromAnyComponentToTheEnd) {
    for (const char* pattern : {"b", "a/b", "t/a/b", "t*b", "a?b", "a[/]b", "*/b", "*"}) {
        EXPECT_TRUE(matches(pattern, "t/a/b")) << pattern;
    }
    for (const char* pattern : {"a", "t/a", "/b", "b/", "", "B", "[a]", "b*b"}) {
        EXPECT_FALSE(matches(pattern, "t/a/b")) << pattern;
    }
    EXPECT_FALSE(matches("git", "t/.git"));
    EXPECT_TRUE(matches("?git", "t/.git"));
}

TEST_F(Glob, SlashesAreNotTidied) {
    EXPECT_FALSE(matches("a", "t/a/"));
    EXPECT_TRUE(matches("a/", "t/a/"));
    EXPECT_TRUE(matches("", "t/a/"));
    EXPECT_TRUE(matches("/a", "t//a"));
    EXPECT_FALSE(matches("/[a]", "t//a"));
}

TEST_F(Glob, Backslashes) {
    EXPECT_TRUE(matches(R"(x\*)", "x*"));
    EXPECT_FALSE(matches(R"(x\*)", "xy"));
    EXPECT_TRUE(matches(R"(x\y)", "xy"));
    EXPECT_TRUE(matches(R"(q\)", R"(q\)"));
    EXPECT_FALSE(matches(R"(?\)", R"(q\)"));
}

TEST_F(Glob, WildcardsMatchCharactersOfTheLocale) {
    EXPECT_TRUE(matches("??", "é"));
    EXPECT_TRUE(matches("*.o", "\xff.o"));
    REQUIRE_LOCALE("C.UTF-8");
    EXPECT_TRUE(matches("?", "é"));
    EXPECT_FALSE(matches("??", "é"));
    EXPECT_FALSE(matches("*.o", "\xff.o"));
    EXPECT_TRUE(matches("*.o", "\xff/a.o"));
    EXPECT_TRUE(matches("\xff.o", "\xff.o"));
}

TEST_F(Glob, PathsMayExceedPathMax) { EXPECT_TRUE(matches("*a?", std::string(10000, 'a'))); }

TEST_F(Glob, Lines) {
    GlobSet set;
    set.add_lines("\n \t\n");
    EXPECT_TRUE(set.empty());
    set.add_lines("\xef\xbb\xbfmark\ncr\r\nspace \t\n\n lead\n#hash\n*.o");
    for (const char* path : {"\xef\xbb\xbfmark", "cr", "space", " lead", "#hash", "x.o"}) {
        EXPECT_TRUE(set.matches(path)) << path;
    }
    for (const char* path : {"mark", "space ", "lead", "t/"}) {
        EXPECT_FALSE(set.matches(path)) << path;
    }
}

TEST_F(Glob, EachPatternHasItsRulesAndTheFirstWins) {
    GlobSet set;
    set.add("a/b", {.anchored = true, .recursive = false});
    set.add("*.C", {.ignore_case = true, .wildcards = true});
    set.add("x*z", {.anchored = true, .wildcards = true, .wildcards_match_slash = false});
    set.add("b", {});
    set.add("q*", {});
    EXPECT_EQ(set.find("a/b"), 0);
    EXPECT_EQ(set.find("b/f.c/g"), 1);
    EXPECT_EQ(set.find("xyz/b"), 2);
    EXPECT_EQ(set.find("a/b/c"), 3);
    EXPECT_EQ(set.find("q*"), 4);
    for (const char* path : {"x/z", "a/xyz", "qq", "bb"}) EXPECT_FALSE(set.matches(path)) << path;
}

TEST_F(Glob, AgreesWithGnuDu) {
    REQUIRE_REFERENCE("du");
    const Strings letters = {"a", "a", "b", ".b", "*", "\\", "[", "é"};
    const TempDir dir;
    Strings paths;
    for (int i = 0; i < 60; ++i) {
        std::string path = join_random(letters, 2);
        path += pick({"/", "/", "//"});
        path += join_random(letters, 2);
        dir.directory(path);
        paths.push_back(path + pick({"", "", "/"}));
    }
    const Strings pieces = letters + Strings{"*", "?", "?", "/", "]", "[ab]", "[!a]"};
    for (const char* locale : {"C", "C.UTF-8"}) {
        REQUIRE_LOCALE(locale);
        for (int round = 0; round < 50; ++round) {
            const Strings patterns = {join_random(pieces, 3), join_random(pieces, 4)};
            GlobSet set;
            Strings du = {"du", "-sl", "--inodes"};
            for (const std::string& pattern : patterns) {
                set.add(pattern);
                du.push_back("--exclude=" + pattern);
            }
            std::string ours;
            for (const std::string& path : paths) {
                if (!set.matches(path)) ours.append("1\t").append(path).append("\n");
            }
            ASSERT_EQ(ours, gnu(du + paths, dir.path()).out) << patterns[0] << ' ' << patterns[1];
        }
    }
}

}  // namespace
}  // namespace ac::test
