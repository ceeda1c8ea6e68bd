// Looking round in du-ac --browse, and its care of the terminal.
#include <fcntl.h>
#include <sys/stat.h>

#include <csignal>

#include "tests/du/browser_fixture.h"
#include "tests/support/fuse_mount.h"
#include "tests/support/sandbox.h"

namespace ac::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Browse : public BrowserTest {};
IN_EVERY_MODE(Browse, false);

TEST_P(Browse, Navigates) {
    make_tree();
    BrowserScreen screen(browser());
    ASSERT_TRUE(screen.lists(by_size));
    EXPECT_TRUE(screen.shows("6040 apparent, 11 entries"));
    EXPECT_TRUE(screen.has_row("  ", "5300", "big/"));
    screen.type(arrow_right);
    ASSERT_TRUE(screen.lists({"inner/", "notes"}));
    EXPECT_TRUE(screen.shows(" top/big "));
    screen.type("hjj\r");
    ASSERT_TRUE(screen.lists({"1", "2", "3", "4"}));
    screen.type(arrow_left);
    EXPECT_TRUE(screen.is_on("many/"));
    screen.type(arrow_up + "i");
    EXPECT_TRUE(screen.shows("Apparent size  700 (700 bytes)"));
    screen.type(" ?");
    EXPECT_TRUE(screen.shows("sort by name"));
    screen.type("qq");
    EXPECT_EQ(screen.wait(), 0);
    EXPECT_TRUE(screen.is_restored());
}

TEST_P(Browse, Sorts) {
    make_tree();
    dir.hole("top/sparse", 1 << 20);
    const timespec times[] = {{4'000'000'000, 0}, {4'000'000'000, 0}};
    ASSERT_EQ(utimensat(AT_FDCWD, (dir / "top/many/3").c_str(), times, 0), 0);
    BrowserScreen screen(browser());
    ASSERT_TRUE(screen.lists({"sparse", "big/", "alone", "many/"}));
    screen.type("s");
    EXPECT_TRUE(screen.lists({"many/", "alone", "big/", "sparse"}));
    screen.type("n");
    EXPECT_TRUE(screen.lists({"alone", "big/", "many/", "sparse"}));
    screen.type("t");
    EXPECT_TRUE(screen.lists({"big/", "many/", "alone", "sparse"}));
    screen.type("tC");
    EXPECT_TRUE(screen.lists({"many/", "big/", "sparse", "alone"}));
    screen.type("sa" + end_key);
    EXPECT_TRUE(screen.has_row("  ", "0", "sparse"));
    EXPECT_TRUE(screen.is_on("sparse"));
    screen.type("M" + home_key);
    EXPECT_TRUE(screen.is_on("many/"));
    EXPECT_TRUE(screen.shows("2096-10-02 07:06  many/"));
}

TEST_P(Browse, ScrollsPastWhatIsSortedAtFirst) {
    for (int size = 1; size <= 300; size++) dir.hole("top/f" + std::to_string(size), size);
    BrowserScreen screen(browser(), 80, 6);
    ASSERT_TRUE(screen.lists({"f300", "f299", "f298"}));
    screen.type(page_down);
    EXPECT_TRUE(screen.lists({"f299", "f298", "f297"}));
    screen.type(end_key);
    EXPECT_TRUE(screen.lists({"f3", "f2", "f1"}));
    screen.type("s");
    EXPECT_TRUE(screen.lists({"f1", "f2", "f3"}));
    EXPECT_TRUE(screen.is_on("f1"));
}

TEST_P(Browse, SearchesAndListsTheLargestFiles) {
    make_tree();
    BrowserScreen screen(browser());
    ASSERT_TRUE(screen.lists(by_size));
    screen.type("f");
    EXPECT_TRUE(screen.lists(
        {"big/inner/Movie.mkv", "alone", "big/notes", "many/1", "many/2", "many/3", "many/4"}));
    screen.type("/moviq\177e\r");
    EXPECT_TRUE(screen.lists({"big/inner/Movie.mkv"}));
    screen.type("/MOVIE\r");
    EXPECT_TRUE(screen.shows("0 found for 'MOVIE'"));
    screen.type("/[23]\r");
    EXPECT_TRUE(screen.lists({"many/2", "many/3"}));
    screen.type("j\r");
    EXPECT_TRUE(screen.lists({"1", "2", "3", "4"}));
    EXPECT_TRUE(screen.is_on("3"));
}

TEST_P(Browse, CountsAsDuDoes) {
    sized("top/a/file", 1000);
    dir.hard_link("top/a/link", "top/a/file");
    sized("top/a/out.o", 50);
    dir.symlink("top/again", "a");
    for (const Strings& options : {Strings{}, {"-l"}, {"-L"}, {"-Ll"}, {"--exclude=*.o"}}) {
        const auto total = [&](const std::string& unit) {
            const std::string line = call(options + Strings{"-s", unit, "top"}).out;
            return line.substr(0, line.find('\t'));
        };
        BrowserScreen screen(browser(options + Strings{"top"}));
        EXPECT_TRUE(screen.shows(" " + total("-B1") + " on disk, " + total("-b") + " apparent, " +
                                 total("--inodes") + " entries"));
    }
}

TEST_P(Browse, MarksWhatIsNotCounted) {
    sized("top/file", 10);
    sized("top/out.o", 50);
    dir.directory("top/above/closed", 0);
    Command unprivileged = browser({"--exclude=*.o", "top"});
    unprivileged.unprivileged = true;
    BrowserScreen screen(unprivileged);
    EXPECT_TRUE(screen.shows("1 entry could not be read"));
    EXPECT_TRUE(screen.has_row(" <", "-", "out.o"));
    EXPECT_TRUE(screen.has_row(" .", "0", "above/"));
    screen.type("ej\r");
    EXPECT_TRUE(screen.has_row(" !", "0", "closed/"));
    screen.type("h");
    EXPECT_TRUE(screen.lists({"file", "above/"}));
    screen.type("E");
    EXPECT_TRUE(screen.shows("cannot read directory 'top/above/closed': Permission denied"));
    screen.type("qq");
    EXPECT_EQ(screen.wait(), 1);
}

TEST_P(Browse, RescansOneDirectory) {
    make_tree();
    dir.hard_link("top/big/link", "top/alone");
    BrowserScreen screen(browser());
    ASSERT_TRUE(screen.shows("6040 apparent, 11 entries"));
    sized("top/big/new", 9000);
    sized("top/unseen", 1);
    std::filesystem::remove_all(dir / "top/big/inner");
    screen.type("\r r");
    ASSERT_TRUE(screen.has_row("  ", "9000", "new"));
    screen.type("h");
    EXPECT_TRUE(screen.shows("10040 apparent, 10 entries"));
    EXPECT_FALSE(screen.has("marked"));
}

TEST_P(Browse, WorksWhileTheScanWaits) {
    REQUIRE_FUSE();
    dir.directory("top/slow/mount");
    const FuseMount mount(dir / "top/slow/mount");
    mount.backing().file("late", "12345");
    mount.pause();
    // With a pattern, no run of the walk goes beyond one directory.
    BrowserScreen screen(browser({"--exclude=none", "top"}));
    EXPECT_TRUE(screen.is_on("slow/"));
    screen.type("d");
    EXPECT_TRUE(screen.shows("Not while the scan runs"));
    screen.type("\r");
    EXPECT_TRUE(screen.shows(" top/slow "));
    EXPECT_TRUE(screen.shows("Scanning"));
    mount.resume();
    EXPECT_TRUE(screen.has_row("  ", "5", "mount/"));

    BrowserScreen one_file_system(browser({"-x", "top/slow"}));
    EXPECT_TRUE(one_file_system.has_row(" >", "-", "mount/"));
}

TEST_P(Browse, QuotesOddNames) {
    sized("top/\033]0;title\a/x", 4);
    sized("top/c1\xc2\x9b", 3);
    sized("top/bad\xff\n", 2);
    sized("top/日本", 1);
    for (const bool is_utf8 : {true, false}) {
        Command in_locale = browser();
        if (is_utf8) in_locale.environment.emplace_back("LC_ALL=C.UTF-8");
        BrowserScreen screen(in_locale);
        EXPECT_TRUE(
            screen.lists({R"(''$'\033'']0;title'$'\a'/)", R"('c1'$'\302\233')", R"('bad'$'\377\n')",
                          is_utf8 ? "日本" : R"(''$'\346\227\245\346\234\254')"}));
        screen.type("i d f/\xc2\x9b\r/\033[99~\r<\rq");
        EXPECT_EQ(screen.wait(), 0);
        for (const char* raw : {"\033]0", "\xc2\x9b", "\xff"}) {
            EXPECT_THAT(screen.bytes(), Not(HasSubstr(raw)));
        }
        EXPECT_EQ(std::ranges::any_of(screen.bytes(), [](char byte) { return (byte & 0x80) != 0; }),
                  is_utf8);
    }
}

TEST_P(Browse, HonoursNoColor) {
    make_tree();
    for (const std::string value : {"", "1"}) {
        Command with_variable = browser();
        with_variable.environment.push_back("NO_COLOR=" + value);
        BrowserScreen screen(with_variable);
        ASSERT_TRUE(screen.lists(by_size));
        EXPECT_EQ(screen.has_color(), value.empty());
    }
}

// Its terminfo entry has no size.
TEST_P(Browse, RunsOnTheLinuxConsole) {
    make_tree();
    Command on_console = browser();
    on_console.environment = on_console.environment + Strings{"TERM=linux", "LINES=2"};
    EXPECT_TRUE(BrowserScreen(on_console).lists(by_size));
}

TEST_P(Browse, FollowsResizes) {
    make_tree();
    BrowserScreen screen(browser());
    ASSERT_TRUE(screen.lists(by_size));
    screen.resize(10, 2);
    EXPECT_TRUE(screen.shows("Too small"));
    screen.resize(30, 5);
    EXPECT_TRUE(screen.lists({"big/", "alone"}));
    screen.resize(120, 40);
    EXPECT_TRUE(screen.until([&] { return screen.lines()[0].size() == 119; }));
    EXPECT_TRUE(screen.lists(by_size));
}

TEST_P(Browse, RestoresTheTerminalAfterASignal) {
    make_tree();
    Command without_core = browser();
    without_core.prepare = [] { set_limit(RLIMIT_CORE, 0); };
    for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGABRT, SIGRTMIN + 1}) {
        BrowserScreen screen(without_core);
        ASSERT_TRUE(screen.lists(by_size));
        EXPECT_FALSE(screen.is_restored());
        number == SIGINT ? screen.type("\003") : void(kill(screen.pid(), number));
        EXPECT_EQ(screen.wait(), 128 + number);
        EXPECT_TRUE(screen.is_restored()) << number;
    }
}

TEST_P(Browse, StopsAndContinues) {
    make_tree();
    Command in_shell = browser();
    in_shell.argv =
        Strings{"bash", "-mc", R"("$@"; echo away; read -r; fg)", "bash"} + in_shell.argv;
    BrowserScreen screen(in_shell);
    ASSERT_TRUE(screen.lists(by_size));
    screen.type("\032");
    ASSERT_TRUE(screen.shows("away"));
    EXPECT_TRUE(screen.is_restored());
    screen.type("\n");
    ASSERT_TRUE(screen.lists(by_size));
    screen.type(arrow_down);
    EXPECT_TRUE(screen.is_on("alone"));
    screen.type("q");
    EXPECT_EQ(screen.wait(), 0);
    EXPECT_TRUE(screen.is_restored());
}

TEST_P(Browse, EndsWhenTheTerminalIsGone) {
    make_tree();
    Command under_nohup = browser();
    under_nohup.prepare = [] { signal(SIGHUP, SIG_IGN); };
    BrowserScreen screen(under_nohup);
    ASSERT_TRUE(screen.lists(by_size));
    screen.hang_up();
    EXPECT_EQ(screen.wait(), 0);
}

TEST_P(Browse, StartsAShell) {
    make_tree();
    BrowserScreen screen(browser());
    ASSERT_TRUE(screen.lists(by_size));
    screen.type("\rb");
    ASSERT_TRUE(screen.until([&] { return screen.is_restored(); }));
    screen.type(": >made; exit\n");
    EXPECT_TRUE(screen.lists({"inner/", "notes"}));
    EXPECT_TRUE(exists("top/big/made"));
}

TEST_P(Browse, SaysWhyItCannotStart) {
    make_tree();
    EXPECT_THAT(run(browser()).err, HasSubstr("needs a terminal"));
    EXPECT_THAT(run(browser({"none"})).err, HasSubstr("cannot browse 'none': No such file"));
    EXPECT_THAT(run(browser({"top/alone"})).err, HasSubstr("Not a directory"));
    EXPECT_THAT(run(browser({"top", "top"})).err, HasSubstr("takes one directory"));
    EXPECT_THAT(run(browser({"-s"})).err, HasSubstr("--summarize does not go with --browse"));
    for (const auto& [type, cause] : {std::pair("unheard-of", "no terminfo entry for 'unheard-of'"),
                                      std::pair("dumb", "cannot move its cursor")}) {
        Command on_other = browser();
        on_other.environment.push_back(std::string("TERM=") + type);
        BrowserScreen screen(on_other, 200);
        EXPECT_EQ(screen.wait(), 1);
        EXPECT_TRUE(screen.shows(cause));
        EXPECT_TRUE(screen.is_restored());
    }
}

}  // namespace
}  // namespace ac::test
