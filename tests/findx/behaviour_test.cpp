// What findx does, with no GNU find at hand.
#include <fcntl.h>
#include <sys/stat.h>

#include <filesystem>

#include "tests/findx/fixture.h"
#include "tests/support/random_tree.h"
#include "tests/support/sandbox.h"
#include "tests/support/terminal.h"

namespace ac::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::IsEmpty;

class FindBehaviour : public FindTest {};
IN_EVERY_MODE(FindBehaviour, false);

TEST_P(FindBehaviour, SelectsByNameTypeSizeAndDepth) {
    dir.file("src/a.c", std::string(2000, 'x'));
    dir.file("src/deep/b.c", "");
    dir.file("src/c", "x");
    dir.symlink("link.c", "src");
    EXPECT_THAT(found("-name *.c -type f"), ElementsAre("./src/a.c", "./src/deep/b.c"));
    EXPECT_THAT(found("src -type f -size +1k -o -empty"), ElementsAre("src/a.c", "src/deep/b.c"));
    EXPECT_THAT(found("-name deep -prune -o -type f -printf %P:%s\\n"),
                ElementsAre("src/a.c:2000", "src/c:1"));
    EXPECT_THAT(found("-L -mindepth 3"), ElementsAre("./link.c/deep/b.c", "./src/deep/b.c"));
    EXPECT_EQ(call({"src/deep", "-depth"}).out, "src/deep/b.c\nsrc/deep\n");
}

TEST_P(FindBehaviour, AnExpressionMayOutgrowTheFilter) {
    std::string names = "-false";
    for (int n = 0; n < 300; n++) names += " -o -name a-name-of-several-words-" + std::to_string(n);
    for (const char* n : {"0", "40", "299", "300"}) dir.file("a-name-of-several-words-"s + n, "");
    EXPECT_THAT(found("( " + names + " ) -printf %f\\n"),
                ElementsAre("a-name-of-several-words-0", "a-name-of-several-words-299",
                            "a-name-of-several-words-40"));
}

TEST_P(FindBehaviour, NamesThatAreInvalidInTheLocaleMatchAsBytes) {
    dir.file("a\xff.c", "");
    for (const char* pattern : {"*.c", "a?.[c]", "a\xff*"}) {
        Command one = command({"-type", "f", "-name", pattern});
        one.environment.emplace_back("LC_ALL=C.UTF-8");
        EXPECT_EQ(run(one).out, "./a\xff.c\n") << pattern;
    }
}

TEST_P(FindBehaviour, ActionsSeeWhatEarlierOnesDid) {
    dir.file("a/b/c/f", "");
    dir.file("kept/f", "x");
    EXPECT_THAT(found("-empty -delete"), IsEmpty());
    EXPECT_THAT(found(""), ElementsAre(".", "./kept", "./kept/f"));
    EXPECT_THAT(found("-name kept -exec touch {}/new ; -o -name new -print"),
                ElementsAre("./kept/new"));
    EXPECT_THAT(found("-name f -exec chmod 600 {} ; -perm 600 -print"), ElementsAre("./kept/f"));
}

TEST_P(FindBehaviour, DeleteDoesNotFollowADirectoryThatBecameALink) {
    dir.file("tree/d/victim", "");
    dir.file("outside/victim", "");
    dir.file("swap", "mv tree/d moved && ln -s ../outside tree/d\n", 0755);
    EXPECT_THAT(found("tree -name victim -exec ./swap ; -delete"), IsEmpty());
    EXPECT_THAT(found("outside moved -type f"), ElementsAre("outside/victim"));
}

TEST_P(FindBehaviour, FilesThatVanishAreReportedUnlessIgnored) {
    for (const bool ignores : {false, true}) {
        for (const char* name : {"d/1", "d/2/f", "d/3"}) dir.file(name, "");
        const Result result =
            call(words_of("d -mindepth 1 "s + (ignores ? "-ignore_readdir_race" : "") +
                          " -exec rm -rf d/1 d/2 d/3 ; -size 9"));
        EXPECT_EQ(result.status, ignores ? 0 : 1);
        EXPECT_EQ(std::ranges::count(result.err, '\n'), ignores ? 0 : 3) << result;
    }
}

TEST_P(FindBehaviour, QuitRunsWhatIsPending) {
    dir.file("a", "");
    EXPECT_EQ(call(words_of("a none -exec echo pending {} + -print -quit")),
              (Result{0, "a\npending a\n", ""}));
}

TEST_P(FindBehaviour, BatchesShrinkToFitASmallStack) {
    for (int n = 0; n < 1200; n++) dir.file(std::string(100, 'n') + std::to_string(n), "");
    Command one = command(words_of("-type f -exec printf %.1s {} +"));
    one.environment.push_back("LARGE=" + std::string(40'000, 'x'));
    one.prepare = [] { set_limit(RLIMIT_STACK, 512 * 1024); };
    EXPECT_EQ(run(one), (Result{0, std::string(1200, '.'), ""}));
}

TEST_P(FindBehaviour, OkAsksAndGivesTheCommandNoInput) {
    for (const char* name : {"a", "b", "c"}) dir.file(name, name);
    EXPECT_EQ(call(words_of("a b c -ok cat - {} ;"), "yes\nno\nY\n"),
              (Result{0, "ac", "< cat ... a > ? < cat ... b > ? < cat ... c > ? "}));
}

TEST_P(FindBehaviour, ExecdirRefusesARelativeSearchPath) {
    for (const char* path : {"PATH=/bin:", "PATH=.:/bin", "PATH=/bin:bin"}) {
        Command one = command(words_of("-execdir true ;"));
        one.environment.emplace_back(path);
        const Result result = run(one);
        EXPECT_EQ(result.status, 1);
        EXPECT_THAT(result.err, testing::HasSubstr("insecure"));
    }
}

TEST_P(FindBehaviour, AllNamesForOneOutputFileShareIt) {
    dir.file("f", "");
    dir.file("unused", "old");
    EXPECT_THAT(found("f -fprint out -fprintf ./out <%s> -fprint0 out -false -fls unused"),
                IsEmpty());
    EXPECT_EQ(read_file(dir / "out"), "f\n<0>f\0"s);
    EXPECT_EQ(read_file(dir / "unused"), "");
}

TEST_P(FindBehaviour, AFullOutputIsAFailure) {
    Command one = command({});
    one.prepare = [] { redirect(STDOUT_FILENO, "/dev/full", O_WRONLY); };
    EXPECT_EQ(run(one), (Result{1, "", "findx: 'standard output': No space left on device\n"}));
}

TEST_P(FindBehaviour, ATerminalGetsNoControlCharactersFromNames) {
    dir.symlink("a\x1b[m", "t\n");
    EXPECT_EQ(Terminal().run(command(words_of("-type l -print -printf %f>%l"))).out,
              "./a?[m\na?[m>t?");
}

TEST_P(FindBehaviour, StartPointsFromAPipeAreTakenAsTheyCome) {
    dir.file("a", "");
    Dialogue talk(command(words_of("-files0-from - -printf %p\\c")));
    talk.send("a\0"s);
    EXPECT_EQ(talk.receive(1), "a");
    talk.send("\0a"s);
    EXPECT_EQ(talk.end(),
              (Result{1, "findx: '(standard input)':2: invalid zero-length file name\na", ""}));
}

TEST_P(FindBehaviour, AnyDepthWorksWithFewDescriptors) {
    const size_t levels = emulated() ? 300 : 2000;
    make_deep_tree(dir, "deep", "twenty-letters-or-so", levels,
                   [](int fd) { close(openat(fd, "f", O_CREAT, 0644)); });
    for (const char* expression :
         {"-name f -readable -empty -printf .", "-name f -delete -printf . -o -delete"}) {
        Command one = command(Strings{"--threads=3", "deep"} + words_of(expression));
        one.prepare = [] { set_limit(RLIMIT_NOFILE, 20); };
        EXPECT_EQ(run(one), (Result{0, std::string(levels, '.'), ""})) << expression;
    }
    EXPECT_FALSE(std::filesystem::exists(dir / "deep"));
}

TEST_P(FindBehaviour, WideOutputComesWholeAndInOrder) {
    for (int n = 0; n < 40; n++) dir.file(std::to_string(n), "");
    std::string wide = call({"--threads=2", "-printf", "%-100000p\\n"}).out;
    EXPECT_EQ(wide.size(), 41 * 100'001);
    std::erase(wide, ' ');
    EXPECT_EQ(wide, call({}).out);
}

}  // namespace
}  // namespace ac::test
