#include "utils/lsx/sort.h"

#include <gmock/gmock.h>

#include <cstring>
#include <deque>

#include "common/format/testing.h"
#include "utils/lsx/slices.h"
#include "utils/lsx/version_order.h"

namespace ac::lsx {
namespace {

using test::Strings;
using testing::ElementsAre;

class SortTest : public test::LocaleTest {
  protected:
    File& add(const std::string& name, File file = {}) {
        file.name = names_.emplace_back(name);
        return files_.emplace_back(file);
    }
    void add_all(const Strings& names) {
        for (const std::string& name : names) add(name);
    }

    Strings sorted(Order order, unsigned threads = 1, const Collation& collation = {}) const {
        std::vector<const File*> pointers;
        pointers.reserve(files_.size());
        for (const File& file : files_) pointers.push_back(&file);
        sort_files(pointers, order, collation, threads,
                   [](const File& file) { return file.name.size(); });
        Strings names;
        names.reserve(pointers.size());
        for (const File* file : pointers) names.emplace_back(file->name);
        return names;
    }

    // Whatever short cuts the sort takes, it must end where plain strcoll does.
    void expect_order_of_strcoll(const Strings& pieces, size_t count) {
        Strings expected;
        while (expected.size() < count) expected.push_back(join_random(pieces, 6));
        add_all(expected);
        std::ranges::stable_sort(expected, [](const std::string& a, const std::string& b) {
            return strcoll(a.c_str(), b.c_str()) < 0;
        });
        for (const unsigned threads : {1, 2, 3})
            EXPECT_TRUE(sorted({}, threads) == expected) << threads;
    }

  private:
    std::deque<std::string> names_;
    std::deque<File> files_;
};

TEST_F(SortTest, NamesGoByBytesInTheCLocale) {
    add_all({"b", "a", "B", "\xff", "_", "aa", ".z"});
    EXPECT_THAT(sorted({}), ElementsAre(".z", "B", "_", "a", "aa", "b", "\xff"));
    EXPECT_THAT(sorted({.reverse = true}), ElementsAre("\xff", "b", "aa", "a", "_", "B", ".z"));
    EXPECT_THAT(sorted({SortKey::none, true}), ElementsAre("b", "a", "B", "\xff", "_", "aa", ".z"));
}

TEST_F(SortTest, ManyNamesFollowTheLocaleOnAnyNumberOfThreads) {
    REQUIRE_LOCALE("en_US.UTF-8");
    expect_order_of_strcoll(
        {"a", "A", "b", "z", "1", "10", ".", "-", "_", "é", "ß", "日", "common-"},
        3 * Slices::min_items + 1);
}

TEST_F(SortTest, ContractionsAndInvalidBytesFollowTheLocaleToo) {
    REQUIRE_LOCALE("en_US.UTF-8");
    expect_order_of_strcoll({"l", "L", "·", "a", "\xff", "\xc3", "\x01", " "}, 500);
}

TEST_F(SortTest, WrongHintsChangeNothing) {
    REQUIRE_LOCALE("C.UTF-8");
    const Collation misleading;
    ASSERT_TRUE(misleading.prepare_hints_for(1000));
    REQUIRE_LOCALE("en_US.UTF-8");
    add_all({"D", "b", "C", "a", "_e"});
    EXPECT_THAT(sorted({}, 1, misleading), ElementsAre("a", "b", "C", "D", "_e"));
}

TEST_F(SortTest, LargestComesFirstAndNamesBreakTies) {
    add("b", {.size = 5});
    add("huge", {.size = UINT64_MAX});
    add("a", {.size = 5});
    add_all({"z", "y"});
    EXPECT_THAT(sorted({SortKey::size}), ElementsAre("huge", "a", "b", "y", "z"));
    EXPECT_THAT(sorted({SortKey::size, true}), ElementsAre("z", "y", "b", "a", "huge"));
}

TEST_F(SortTest, NewestComesFirstToTheNanosecond) {
    add("before-1970", {.time = {-5, 0}});
    add("one", {.time = {100, 1}});
    add("two", {.time = {100, 2}});
    add("tie", {.time = {100, 1}});
    add("epoch");
    EXPECT_THAT(sorted({SortKey::time}), ElementsAre("two", "one", "tie", "epoch", "before-1970"));
}

TEST_F(SortTest, ExtensionAndWidth) {
    add_all({"b.c", "a.tar.gz", "plain", "a.h", "a.c"});
    EXPECT_THAT(sorted({SortKey::extension}),
                ElementsAre("plain", "a.c", "b.c", "a.tar.gz", "a.h"));
    EXPECT_THAT(sorted({SortKey::width}), ElementsAre("a.c", "a.h", "b.c", "plain", "a.tar.gz"));
}

TEST_F(SortTest, DirectoriesAndLinksToThemStayFirstInReverse) {
    add_all({"a", "z"});
    add("d", {.mode = S_IFDIR});
    add("l", {.mode = S_IFLNK, .target_mode = S_IFDIR});
    add("m", {.mode = S_IFLNK, .target_mode = S_IFREG});
    EXPECT_THAT(sorted({.directories_first = true}), ElementsAre("d", "l", "a", "m", "z"));
    EXPECT_THAT(sorted({SortKey::name, true, true}), ElementsAre("l", "d", "z", "m", "a"));
}

TEST_F(SortTest, Versions) {
    const Strings in_order = {".",
                              "..",
                              ".0x",
                              ".d3",
                              ".d20",
                              "8.01",
                              "8.1",
                              "8.5",
                              "8.10",
                              "a~",
                              "a",
                              "foo7a.7z",
                              "foo07.7z",
                              "hello-8.txt",
                              "hello-8.2.txt",
                              "n99999999999999999999998",
                              "n99999999999999999999999",
                              "_"};
    add_all({in_order.rbegin(), in_order.rend()});
    EXPECT_EQ(sorted({SortKey::version}), in_order);
    EXPECT_EQ(compare_versions("a1", "a001"), 0);
}

TEST(SlicesTest, CoverEveryItemOnceAndOnlyBigLoopsAreShared) {
    EXPECT_EQ(Slices(Slices::min_items, 8).size(), 1);
    std::vector<int> visits(5 * Slices::min_items + 3);
    const Slices slices(visits.size(), 4);
    slices.run([&](size_t, size_t begin, size_t end) {
        while (begin < end) visits[begin++]++;
    });
    EXPECT_EQ(slices.size(), 4);
    EXPECT_EQ(std::ranges::count(visits, 1), visits.size());
}

}  // namespace
}  // namespace ac::lsx
