// findx beside GNU find: output, diagnostics and status, byte for byte.
#include <fcntl.h>
#include <sys/stat.h>

#include <filesystem>

#include "tests/findx/fixture.h"
#include "tests/findx/random_expression.h"
#include "tests/support/sandbox.h"

namespace ac::test {
namespace {

using namespace std::string_literals;

class FindComparison : public FindTest {
  protected:
    void SetUp() override {
        FindTest::SetUp();
        REQUIRE_REFERENCE("find");
    }

    // Each line is a command line. The VM takes a share of them.
    void expect_gnus_answers(const std::string& lines) const {
        std::istringstream stream(lines);
        size_t count = 0;
        for (std::string line; std::getline(stream, line);) {
            if (emulated() && count++ % 8 != 0) continue;
            EXPECT_TRUE(same_as_gnu_find(command(words_of(line))));
        }
    }
};
IN_EVERY_MODE(FindComparison, false);

Command random_search(Command command, Random& random, const ExpressionChoices& choices) {
    if (random.one_in(3)) command.argv.push_back(random.pick(Strings{"-L", "-L", "-H", "-P"}));
    const Strings expression = random_expression(random, choices);
    // Following links, GNU drops a slash from the end of an empty start point.
    const bool follows =
        command.argv.back() == "-L" || std::ranges::count(expression, "-follow") > 0;
    const Strings endings = {"", "", "", "", "/.", "x", follows ? "" : "/", follows ? "" : "//"};
    Strings starts;
    for (size_t n = random.one_in(3) ? random.below(5) : 0; n > 0; n--) {
        // The earliest paths are the likeliest to be directories with much in them.
        const std::string& path =
            choices.paths[random.below(random.one_in(2) ? 12 : choices.paths.size())];
        starts.push_back("./" + path + random.pick(endings));
    }
    if (!starts.empty() && random.one_in(4)) {
        for (const std::string& start : starts) command.input += start + '\0';
        starts = {"-files0-from", "-"};
    }
    command.argv = command.argv + starts + expression;
    if (random.one_in(4)) {
        command.environment.push_back(
            random.pick(Strings{"POSIXLY_CORRECT=1", "TZ=XST5XDT,M3.2.0,M11.1.0"}));
    }
    command.unprivileged = random.one_in(2);
    if (random.one_in(5)) command.prepare = [] { set_limit(RLIMIT_NOFILE, 24); };
    return command;
}

TEST_P(FindComparison, RandomTreesAndExpressions) {
    for (unsigned seed = 0; seed < rounds(6); seed++) {
        const TempDir tree(seed % 6 == 0 ? std::filesystem::temp_directory_path().string()
                                         : memory_directory());
        Random random(seed);
        ExpressionChoices choices = choices_for(tree, random, seed % 6 == 5 ? 2000 : 200);
        Command base = command({});
        base.directory = tree.path();
        for (int use = 0; use < (emulated() ? 12 : 40); use++) {
            choices.extra_actions.assign(use % 8 == 0 ? 1 : 0, "-exec echo {} +");
            const std::string threads = "--threads=" + std::to_string(random.below(5) + 1);
            ASSERT_TRUE(same_as_gnu_find(random_search(base, random, choices), {threads}))
                << "seed " << seed;
        }
    }
}

// Each tool gets a tree of its own, made alike in the same place, and must leave the same.
TEST_P(FindComparison, RandomExpressionsThatChangeTheTree) {
    const Strings actions = {"-delete",
                             "-delete",
                             "-execdir echo {} +",
                             "-exec rm -rf {} ;",
                             "-execdir chmod 700 {} ;",
                             "-execdir mv {} {}x ;",
                             "-exec rm -f {} +"};
    for (unsigned seed = 0; seed < rounds(16); seed++) {
        Result results[2];
        Command one;
        for (const bool is_gnu : {true, false}) {
            const TempDir tree(dir.path());
            Random random(seed);
            ExpressionChoices choices = choices_for(tree, random, 30);
            choices.extra_actions = actions;
            choices.same_tree = false;
            one = random_search(command({}), random, choices);
            one.called_as = "find";
            one.directory = tree.path();
            one.argv = one.argv + Strings{","} +
                       words_of(random.pick(Strings{"-name *1*", "-type f", "-empty"}) + " " +
                                random.pick(actions));
            Result& result = results[is_gnu ? 0 : 1] = run(is_gnu ? for_gnu_find(one) : one);
            result.out +=
                run({.argv = {reference("find"), "-printf", "%p %M\n"}, .directory = tree.path()})
                    .out;
            // Links have the tree's path in them.
            for (size_t at = 0; (at = result.out.find(tree.path())) != std::string::npos;) {
                result.out.erase(at, tree.path().size());
            }
        }
        // Under -L, only GNU gives up at a batch whose directory it may not search.
        if (results[0].err.find("failed to return to") != std::string::npos) continue;
        ASSERT_TRUE(same_results(one, results[0], results[1])) << "seed " << seed;
    }
}

TEST_P(FindComparison, BadExpressions) {
    dir.file("f", "");
    expect_gnus_answers(R"(f -a
f -true ,
f -print -o
f -not
f (
f ( )
f ( -true
f -true )
f ( ! )
f ( -o -true )
f ! -maxdepth 1
f -daystart -o -print
f -! -( -true -)
f -foo
f --name f
f -name
f -name a b
f -name a f
f !x ) , -
f -H
-- f
-D
-D foo f
-D , f
-O f
-Ox f
-O1x f
-O99999 f
-O3 f
f -warn -name a/b -d -daystart -xdev
f -path f/ -ipath F/
-prune -delete
-files0-from none
-files0-from .
f -files0-from /dev/null
-files0-from - -ok echo ;
'' none f/)");
}

TEST_P(FindComparison, BadArguments) {
    dir.file("f", "");
    expect_gnus_answers(R"(-maxdepth +1
-mindepth 99999999999
-type ''
-type D
-type f,f
-type fd
-xtype f,
-type ,f
-size ''
-size k
-size 1x
-size --1
-size -18446744073709551615G
-links 1k
-inum 99999999999999999999
-user 4294967296
-group ''
-perm +644
-perm u=644
-perm /u=
-mtime nan
-mtime -1e300
-mmin 1e999
-used x
-newer none
-newermt
-newermt soon
-newertm f
-regex \(
-regextype foo
-fprint none/f
-fprintf f
-fprint /dev/full
-printf %
-printf %5[
-printf %q%5%%1.2.3p\q\18\400%T
-printf a\cb%q
-printf a\
-exec ;
-exec echo +
-execdir echo {} {} +
-exec echo a{} +
-ok echo {} +
-exec none ;
-exec none {} +)");
}

TEST_P(FindComparison, StartPointsAreSpelledAsTyped) {
    dir.file("d/sub/f", "");
    const std::string starts = "d d/ d// ./d/ d/. d/sub/.. d//sub// ";
    expect_gnus_answers(
        starts + "-printf %p|%P|%H|%h|%f|%d\\n -name d -print\n" + starts +
        "/ // /dev/ -maxdepth 0 -printf %h|%f\\n -execdir echo {} ; -execdir pwd ;");
}

TEST_P(FindComparison, AgesEndAtTheSameNanosecond) {
    const time_t midnight = time(nullptr) / 86400 * 86400;
    for (const time_t offset : {-86401, -86400, -1, 0, 86339, 86340, 86399, 86400}) {
        for (const long nanoseconds : {0, 1, 999'999'999}) {
            const std::string name = std::to_string(offset) + "." + std::to_string(nanoseconds);
            const timespec times[] = {{midnight + offset, nanoseconds},
                                      {midnight + offset, nanoseconds}};
            dir.file(name, "");
            ASSERT_EQ(utimensat(AT_FDCWD, (dir / name).c_str(), times, 0), 0);
        }
    }
    std::string lines;
    for (const char* test :
         {"-mtime 0", "-mtime 1", "-mtime -1", "-mtime +0", "-mtime -0", "-atime +1", "-mtime 0.5",
          "-mmin 1", "-mmin -1", "-amin +1", "-newer 0.0"}) {
        lines.append("-daystart ").append(test).append("\n");
    }
    expect_gnus_answers(lines);
}

TEST_P(FindComparison, ColumnsOfLsOnlyWiden) {
    dir.hole("big", uint64_t{1} << 40);
    dir.file("a b\"\\\xc3\xa9\n\x7f", "");
    dir.symlink("link", "x y");
    dir.file("owned", "");
    std::ignore = chown((dir / "owned").c_str(), 123, 1234567890);
    expect_gnus_answers("link big owned . /dev/null -ls");
}

TEST_P(FindComparison, LocalesDecideCaseRangesAndTimes) {
    for (const char* name : {"caf\u00e9.c", "CAF\u00c9.C", "\u00e9", "ab", "B"})
        dir.file(name, "x");
    for (const char* locale : {"C.UTF-8", "en_US.UTF-8", "de_DE.UTF-8"}) {
        Command one =
            command(words_of("-iname *\u00e9* -printf 1%p , -name ?? -printf 2%p , -name [a-c]* "
                             "-printf 3%p , -iname caf?.c -printf 4%p , "
                             "-iregex .*\u00c9.* -printf 5%p , -type f -printf "
                             "%t|%Tc|%TX|%Tb|%S|%5f\\n -ls , -newer B -exec none ;"));
        one.environment = {"LC_ALL="s + locale};
        if (const char* path = getenv("LOCPATH")) one.environment.push_back("LOCPATH="s + path);
        EXPECT_TRUE(same_as_gnu_find(one));
    }
}

TEST_P(FindComparison, BatchesEndAtTheSameFiles) {
    for (int n = 0; n < 700; n++)
        dir.file(std::to_string(n % 2) + "/" + std::string(240, 'n') + std::to_string(n), "");
    dir.file("count", "echo $#\n", 0755);
    expect_gnus_answers("-exec ./count {} + -execdir " + dir / "count" + " {} +");
}

}  // namespace
}  // namespace ac::test
