// Where paths come from, and what odd ones do.
#include <climits>

#include "tests/magicgrep/fixture.h"
#include "tests/support/random_tree.h"

namespace ac::test {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

class Paths : public MagicgrepTest {
  protected:
    void scripts(const Strings& names) const {
        for (const std::string& name : names) dir.file(name, script);
    }
};
IN_EVERY_MODE(Paths, true);

TEST_P(Paths, NamesAreBytes) {
    scripts({"\xff", "two\nlines", "-dash", "-", "[id]", "[a,b]", "cr\r"});
    const std::string list = "\xff\0two\nlines\0-dash\0-\0cr\r\0"s;
    EXPECT_EQ(call(shebang + Strings{"-0"}, list), (Result{0, list, ""}));
    EXPECT_EQ(call({"[id]", "--magic=#!", "[a,b]", "--", "-dash"}).out, "[id]\n[a,b]\n-dash\n");
    EXPECT_EQ(call(shebang, "\033[2J\n").err,
              "magicgrep: ''$'\\033''[2J': No such file or directory\n");
}

TEST_P(Paths, OperandsAndTheListMix) {
    scripts({"a", "b", "c"});
    EXPECT_EQ(call(shebang + Strings{"c", "-", "", "c"}, "a\nb"),
              (Result{2, "c\na\nb\nc\n", "magicgrep: '': No such file or directory\n"}));
    EXPECT_EQ(call(shebang + Strings{"c"}, "a\n").out, "c\n");
}

TEST_P(Paths, WhatAnEditorAddsIsIgnoredUnlessAFileHasThatName) {
    const std::string mark = "\xef\xbb\xbf";
    scripts({"a", "b", "odd\r", "odd", mark + "real", "real", " "});
    EXPECT_EQ(call(shebang, mark + "a\r\n\r\n\n\t \nb\r\nodd\r\n \na\r"),
              (Result{0, "a\nb\nodd\r\n \na\n", ""}));
    EXPECT_EQ(call(shebang, mark + "real\r\n").out, mark + "real\n");
    EXPECT_EQ(call(shebang, mark + "\r\n"), (Result{1, "", ""}));
    EXPECT_EQ(call(shebang, "gone\r\n").err, "magicgrep: gone: No such file or directory\n");
}

TEST_P(Paths, AListInTheWrongFormSaysSo) {
    scripts({"a"});
    EXPECT_EQ(call(shebang + Strings{"-s"}, "a\0a\0\na\n"s),
              (Result{2, "a\n",
                      "magicgrep: standard input, line 1: a path cannot hold a NUL; for a "
                      "NUL-separated list, use -0\n"}));
    EXPECT_THAT(call(shebang, "\xff\xfe\x61\0\n\0"s).err, HasSubstr("the list is in UTF-16"));
}

TEST_P(Paths, AnOverLongLineIsOneError) {
    scripts({"a"});
    std::string longest = "." + std::string(PATH_MAX - 3, '/') + "a";
    const Result result = call(shebang, longest + "\n" + std::string(3'000'000, 'x') + "\na\n");
    EXPECT_EQ(result, (Result{2, longest + "\na\n",
                              "magicgrep: standard input, line 2: '" + std::string(60, 'x') +
                                  "'...: File name too long\n"}));
    EXPECT_THAT(call(shebang + Strings{std::string(5000, 'x')}).err, HasSubstr("name too long"));
}

TEST_P(Paths, LinksAreFollowedAndErrorsStopNothing) {
    scripts({"a"});
    dir.file("secret", script, 0);
    dir.symlink("link", "a");
    dir.symlink("loop", "loop");
    Command as_user = command(shebang, "secret\nlink\nloop\na/x\na\n");
    as_user.unprivileged = true;
    EXPECT_EQ(run(as_user), (Result{2, "link\na\n",
                                    "magicgrep: secret: Permission denied\n"
                                    "magicgrep: loop: Too many levels of symbolic links\n"
                                    "magicgrep: a/x: Not a directory\n"}));
}

// The uring mode opens a long row of paths from the directory that its ends share.
TEST_P(Paths, APathMeansTheSameAmongItsNeighbours) {
    scripts({"d/a", "d/sub/a", "dd/a", "e/text", "shut/a", "blind/a", "outside"});
    dir.file("d/text", "text");
    dir.file("d/d/a", "text");
    const std::string outside = dir / "outside";
    // Forty links are the most in a path. "via/link40" has one more.
    dir.symlink("via", "d");
    dir.symlink("d/link1", "a");
    for (int n = 2; n <= 40; n++) {
        dir.symlink("d/link" + std::to_string(n), "link" + std::to_string(n - 1));
    }
    dir.directory("shut", 0);
    dir.directory("blind", 0111);

    const Strings tails = {"a",  "text", "/a",     "sub/a", "d/a",    "../dd/a", "",
                           "a/", "gone", "link39", outside, "link40", "."};
    for (const std::string& start : Strings{"d/", "d//", "./d/sub/../", "via/", "shut/", "blind/",
                                            "gone/", "d/a/", dir / "d/"}) {
        std::string list = start + "a\ndd/a\ne/text\nd\n" + outside + "\n";
        for (const std::string& tail : tails) list += start + tail + "\n";
        Command together = command(shebang, list);
        Command apart = command(shebang + Strings{"--mode=sys"}, list);
        together.unprivileged = apart.unprivileged = true;
        EXPECT_EQ(run(together), run(apart)) << start;
    }
}

TEST_P(Paths, ADirectoryOperandGivesWhatFindDoes) {
    Random random(7);
    make_random_tree(dir, random, 600);
    const std::string found = run({.argv = {"find", ".", "-type", "f", "-size", "+0", "-print0"},
                                   .directory = dir.path()})
                                  .out;
    const Strings arguments = {"-0", "--magic=x", "--hex=00", "."};
    const Result alone = call(arguments + Strings{"--threads=1"});
    EXPECT_EQ(nul_separated(alone.out), nul_separated(found));
    EXPECT_EQ(call(arguments + Strings{"--threads=8", "--chunk=9"}), alone);
}

TEST_P(Paths, AnUnreadableDirectoryIsAnError) {
    scripts({"top/shut/a", "open/b"});
    dir.directory("top/shut", 0);
    dir.symlink("link", "open");
    Command as_user = command(shebang + Strings{"top//", "link"});
    as_user.unprivileged = true;
    EXPECT_EQ(run(as_user), (Result{2, "link/b\n", "magicgrep: top/shut: Permission denied\n"}));
}

}  // namespace
}  // namespace ac::test
