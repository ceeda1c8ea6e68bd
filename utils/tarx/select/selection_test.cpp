#include "utils/tarx/select/selection.h"

#include <gmock/gmock.h>

#include "tests/support/temp_dir.h"
#include "utils/tarx/cli/testing.h"

namespace ac::tarx {
namespace {

using test::Strings;
using testing::ElementsAre;

Member named(const std::string& name) {
    Member member;
    member.name = name;
    return member;
}

// The members that are taken, each after a + for every -C, and then the messages.
Strings selected(const Strings& options, const Strings& names) {
    MessageLog log;
    Selection selection(settings_of(test::operator+({"-tf", "a"}, options)).selection, log);
    Strings taken;
    for (const std::string& name : names) {
        if (selection.is_satisfied()) break;
        if (const auto steps = selection.select(named(name))) {
            taken.push_back(std::string(*steps, '+') + name);
        }
    }
    selection.finish();
    return test::operator+(taken, log.lines);
}

TEST(Selection, ANameStandsForADirectorysContents) {
    const Strings names = {"d/", "d/a", "dd", "e/d"};
    EXPECT_THAT(selected({"d//"}, names), ElementsAre("d/", "d/a"));
    EXPECT_THAT(selected({"--no-recursion", "d"}, names), ElementsAre("d/"));
    EXPECT_THAT(selected({"--no-anchored", "d"}, names), ElementsAre("d/", "d/a", "e/d"));
}

TEST(Selection, OnlyTheFirstNameThatMatchesIsFound) {
    EXPECT_THAT(selected({"d/a", "d"}, {"d/", "d/a"}), ElementsAre("d/", "d/a"));
    EXPECT_THAT(selected({"--wildcards", "*a", "d/a"}, {"d/a"}),
                ElementsAre("d/a", "error: d/a: Not found in archive"));
}

TEST(Selection, EachNameHasItsDirectory) {
    EXPECT_THAT(selected({"a", "-C", "x", "b", "-C", "y", "c", "-C", "z"}, {"c", "b", "a", "d"}),
                ElementsAre("++c", "+b", "a"));
    EXPECT_THAT(selected({"-C", "x", "-C", "y"}, {"a"}), ElementsAre("++a"));
}

TEST(Selection, ExcludesMatchAnyRunOfComponents) {
    EXPECT_THAT(selected({"--exclude=b/c", "--exclude=*.o"}, {"a/b/c/d", "ab/c", "x.o/y", "x.oo"}),
                ElementsAre("ab/c", "x.oo"));
}

TEST(Selection, AnOccurrenceEndsTheSearch) {
    EXPECT_THAT(selected({"--occurrence", "d"}, {"d/", "d/a", "other", "d/late"}),
                ElementsAre("d/", "d/a"));
    EXPECT_THAT(selected({"--occurrence=2", "a", "b"}, {"a", "b", "a"}),
                ElementsAre("a", "error: b: Required occurrence not found in archive"));
}

TEST(Selection, AListMayHoldOptionsAndEscapes) {
    const test::TempDir dir;
    dir.file("list", "a\\tb\n\n-C 'x y'\n --wildcards\n*.c\n--help\n");
    EXPECT_THAT(selected({"-T", dir / "list"}, {"a\tb", "m.c", "m.h"}),
                ElementsAre("a\tb", "+m.c", "error: " + dir / "list:6: unrecognized option"));
}

TEST(Selection, AListThatCannotBeReadSelectsNothing) {
    const test::TempDir dir;
    EXPECT_THROW(selected({"-T", dir.path()}, {"a"}), Error);
    EXPECT_THROW(selected({"-X", dir / "absent"}, {"a"}), Error);
}

// At names times members, this would outlast the test's time limit.
TEST(Selection, ManyPlainNamesAreLookedUp) {
    const test::TempDir dir;
    Strings names;
    std::string list;
    for (int number = 0; number < 100'000; number++) {
        list += names.emplace_back("src/" + std::to_string(number) + "/file") + "\n";
    }
    dir.file("list", list);
    EXPECT_TRUE(selected({"--occurrence", "--wildcards", "-T", dir / "list"}, names) == names);
}

}  // namespace
}  // namespace ac::tarx
