// Saved scans on the screen: --browse with --import and --since, and ncdu's totals for our export.
#include "tests/du/browser_fixture.h"

namespace ac::test {
namespace {

class BrowseSaved : public BrowserTest {
  protected:
    void SetUp() override {
        make_tree();
        ASSERT_EQ(call({"--export=scan", "top"}), (Result{0, "", ""}));
    }
};
IN_EVERY_MODE(BrowseSaved, false);

TEST_P(BrowseSaved, AnImportTouchesNoFile) {
    sized("top/later", 9000);
    BrowserScreen screen(browser({"--import=scan"}));
    ASSERT_TRUE(screen.lists({"big/", "alone", "many/"}));
    EXPECT_TRUE(screen.shows("[saved scan]"));
    for (const char* key : {"d", "r", "b"}) {
        screen.type(key);
        EXPECT_TRUE(screen.shows("Not in a saved scan"));
        screen.type("y");
        EXPECT_TRUE(screen.shows("6040 apparent, 11 entries"));
    }
    screen.type("G");
    EXPECT_TRUE(screen.shows("Only with --since"));
    screen.type("q");
    EXPECT_EQ(screen.wait(), 0);
    EXPECT_TRUE(exists("top/big/notes"));
}

TEST_P(BrowseSaved, AnImportCanComeThroughAPipe) {
    Command piped = browser({"--import=-"});
    piped.argv = Strings{"sh", "-c", R"(cat scan | "$@")", "sh"} + piped.argv;
    BrowserScreen screen(piped);
    ASSERT_TRUE(screen.lists({"big/", "alone", "many/"}));
    screen.type(arrow_right);
    EXPECT_TRUE(screen.lists({"inner/", "notes"}));
}

TEST_P(BrowseSaved, SinceShowsAndSortsByGrowth) {
    sized("top/many/3", 210);
    sized("top/new", 50);
    sized("top/big/notes", 200);
    BrowserScreen screen(browser({"--since=scan", "top"}));
    ASSERT_TRUE(screen.lists({"many/", "new", "alone", "big/"}));
    EXPECT_TRUE(screen.has_row("  ", "+200", "many/"));
    EXPECT_TRUE(screen.has_row("  ", "-100", "big/"));
    EXPECT_TRUE(screen.shows("growth +150"));
    screen.type("s");
    EXPECT_TRUE(screen.lists({"big/", "alone", "many/", "new"}));
    screen.type("GG");
    EXPECT_TRUE(screen.lists({"big/", "alone", "new", "many/"}));
    screen.type("f");
    EXPECT_TRUE(screen.is_on("many/3"));
    screen.type("i");
    EXPECT_TRUE(screen.shows("+200 since 2"));

    // A rescan gives the entries other ids.
    screen.type(" f");
    sized("top/alone", 1700);
    std::filesystem::remove_all(dir / "top/big");
    screen.type("r");
    EXPECT_TRUE(screen.lists({"alone", "many/", "new"}));
    EXPECT_TRUE(screen.has_row("  ", "+1000", "alone"));
    EXPECT_TRUE(screen.has_row("  ", "+50", "new"));
}

TEST_P(BrowseSaved, NcduShowsOurTotals) {
    sized("linked/a/f", 256 << 10);
    dir.hard_link("linked/b/f", "linked/a/f");
    dir.symlink("linked/c", "../plain");
    dir.symlink("linked/d", "../plain");
    sized("plain", 64 << 10);
    dir.hole("linked/hole", 128 << 10);
    sized("linked/skip", 1 << 20);
    EXPECT_EQ(call({"-sL", "--exclude=skip", "--export=scan", "linked"}).out, "320\tlinked\n");
    EXPECT_EQ(call({"-sA", "--import=scan"}).out, "448\t" + dir / "linked\n");
    Emulator ncdu({.argv = {"ncdu", "--ignore-config", "-f", dir / "scan"}});
    EXPECT_TRUE(ncdu.shows("Total disk usage: 320.0 KiB"));
    EXPECT_TRUE(ncdu.shows("Apparent size: 448.0 KiB"));
}

}  // namespace
}  // namespace ac::test
