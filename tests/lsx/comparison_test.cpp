// Seeded comparisons with GNU ls. ANYCALL_TEST_ROUNDS makes them longer.
#include <clocale>
#include <iterator>
#include <numeric>
#include <sstream>

#include "tests/lsx/fixture.h"
#include "tests/support/random_tree.h"

namespace ac::test {
namespace {

// Birth times, contexts and capabilities are missing: the reference is built without them.
Strings all_options() {
    std::istringstream words(
        "-a -A -B -d -H -L -R -R -R --dereference-command-line-symlink-to-dir --hide=*1* -I*.c "
        "-I????[0-9] "
        "--author -D --full-time -g -G -h --si -i -l -l -l -n -o -s -Z -c -u -f -r -S -t -U -v -X "
        "--group-directories-first --sort=width --sort=name --time=mtime -1 -C -C -x -m --color "
        "--color --color=auto -F --classify=auto --file-type -p --hyperlink -k -T0 -T3 -w0 -w1 "
        "-w25 -w47 -w200 --zero --time-style=iso --time-style=posix-long-iso --time-style=+%b%s "
        "-b -N -q -Q --show-control-chars --block-size=K --block-size='1 --quoting-style=shell "
        "--quoting-style=shell-always --quoting-style=shell-escape --quoting-style=c-maybe "
        "--quoting-style=shell-escape-always --quoting-style=locale --quoting-style=clocale");
    return {std::istream_iterator<std::string>(words), {}};
}

Strings all_variables() {
    return {"LS_COLORS=no=1:fi=2:ln=target:or=3:mi=4:mh=5:*.c=6:*.txt=7",
            "LS_COLORS=ex=00:su=00:sg=00:ow=00:st=00:tw=00:lc=<:rc=>:ec=E",
            "LS_COLORS=or=31:*.TXT=1:*.txt=2:*~=3",
            "LS_COLORS=xx=1",
            "TERM=dumb",
            "COLUMNS=33",
            "COLUMNS=x",
            "TABSIZE=4",
            "QUOTING_STYLE=c",
            "TIME_STYLE=+old\nnew",
            "BLOCK_SIZE=si",
            "LS_BLOCK_SIZE=100",
            "BLOCKSIZE=512",
            "POSIXLY_CORRECT=1",
            "TZ=EST5EDT"};
}

class LsxComparison : public LsxTest {
  protected:
    void SetUp() override { REQUIRE_REFERENCE("ls"); }

    Command in_locale(const Strings& arguments, const std::string& locale) const {
        Command listing = command(arguments);
        listing.environment = listing.environment + Strings{"LC_ALL=" + locale, "TERM=xterm"};
        if (const char* path = getenv("LOCPATH")) {
            listing.environment.push_back(std::string("LOCPATH=") + path);
        }
        return listing;
    }

    void compare_at_random(const std::string& locale) {
        // Each mode and locale covers ground of its own.
        const std::string name = GetParam() + locale;
        Random random(std::accumulate(name.begin(), name.end(), 0U));
        const Strings paths = make_random_tree(dir, random, 150) + Strings{"missing", "."};
        const Strings options = all_options();
        const Strings variables = all_variables();
        for (unsigned round = rounds(100); round > 0; round--) {
            Strings arguments;
            for (size_t n = random.below(7); n > 0; n--) arguments.push_back(random.pick(options));
            // The parent is a temporary directory that other tests change.
            arguments = arguments + Strings{"-I..", "--"};
            for (size_t n = random.one_in(2) ? 0 : random.below(6); n > 0; n--) {
                arguments.push_back(random.pick(paths) + (random.one_in(8) ? "/" : ""));
            }
            Command listing = in_locale(arguments, locale);
            for (size_t n = random.below(3); n > 0; n--) {
                listing.environment.push_back(random.pick(variables));
            }
            listing.environment.push_back("ANYCALL_THREADS=" + std::to_string(1 + random.below(4)));
            listing.unprivileged = random.one_in(2);
            std::optional<unsigned> columns;
            if (random.one_in(2)) columns = random.below(160);
            ASSERT_TRUE(like_gnu(listing, columns)) << "round " << round;
        }
    }

    static bool has_english() {
        const bool installed = setlocale(LC_COLLATE, "en_US.UTF-8") != nullptr;
        setlocale(LC_COLLATE, "C");
        return installed;
    }
};

TEST_P(LsxComparison, RandomTreesInC) { compare_at_random("C"); }

TEST_P(LsxComparison, RandomTreesInEnglish) {
    if (!has_english()) GTEST_SKIP() << "the locale en_US.UTF-8 is not installed";
    compare_at_random("en_US.UTF-8");
}

// Big enough to come in many parts, and on the host to be sorted and rendered on several threads.
TEST_P(LsxComparison, BigDirectory) {
    const size_t count = emulated() ? 2500 : 17'000;
    dir.file("file", "x");
    for (size_t n = 0; n < count; n++) {
        const std::string name =
            (n % 2 != 0 ? "big/N" : "big/n-") + std::to_string(n * 7919 % count);
        if (n % 500 == 0) {
            dir.file(name + "/inner", "");
        } else if (n % 100 == 1) {
            dir.symlink(name, std::string(3000, '/') + "gone");
        } else {
            dir.hard_link(name, "file");
        }
    }
    for (const Strings& options : {Strings{"-RD", "--color"}, {"-UiL"}, {"-CRrX"}}) {
        Command listing = in_locale(options + Strings{"big"}, has_english() ? "en_US.UTF-8" : "C");
        listing.environment.emplace_back("ANYCALL_THREADS=3");
        EXPECT_TRUE(like_gnu(listing));
    }
}

TEST_P(LsxComparison, BadOptions) {
    for (const char* option :
         {"--sort=x", "--time=", "--color=n0", "--h", "--=", "-wx", "-T-1", "-j", "--block-size=1x",
          "--time-style=l", "--time-style=+\n\n", "--zero"}) {
        EXPECT_TRUE(like_gnu(command({"-D", option})));
        if (emulated()) break;  // they fail before a mode is chosen
    }
}

TEST_P(LsxComparison, PathsLongerThanTheKernelTakes) {
    make_deep_tree(dir, "deep", std::string(200, 'n'), 25, [](int) {});
    EXPECT_TRUE(like_gnu(command({"-R", "deep"})));
    EXPECT_TRUE(like_gnu(command({"-lR", "deep"})));
}

IN_EVERY_MODE(LsxComparison, false);

}  // namespace
}  // namespace ac::test
