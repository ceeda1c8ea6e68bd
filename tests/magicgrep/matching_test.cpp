// Which files are selected, and what is printed about them.
#include "tests/magicgrep/fixture.h"

namespace ac::test {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

class Matching : public MagicgrepTest {
  protected:
    // Makes the files, and returns their list.
    std::string files(const std::vector<std::pair<std::string, std::string>>& contents) const {
        std::string list;
        for (const auto& [name, content] : contents) {
            dir.file(name, content);
            list += name + "\n";
        }
        return list;
    }
};
IN_EVERY_MODE(Matching, true);

TEST_P(Matching, OnlyTheBytesAtTheOffsetDecide) {
    const std::string list = files({{"plain", script},
                                    {"exact", "#!/bin/sh"},
                                    {"short", "#!/bin/s"},
                                    {"empty", ""},
                                    {"late", "\xef\xbb\xbf#!/bin/sh\n"},
                                    {"binary", "\0\0\xff\0"s}});
    EXPECT_EQ(call({"--magic", "#!/bin/sh"}, list), (Result{0, "plain\nexact\n", ""}));
    EXPECT_EQ(call({"--offset=9", "--magic=#!/bin/sh", "--off", "3"}, list),
              (Result{0, "late\n", ""}));
    EXPECT_EQ(call({"--hex", "0000ff00", "--hex=ef bb bf"}, list),
              (Result{0, "late\nbinary\n", ""}));
    EXPECT_EQ(call({"--hex", "00", "--offset", "4"}, list), (Result{1, "", ""}));
    EXPECT_EQ(call({"--hex", "00", "--offset", "9000000000000000000"}, list), (Result{1, "", ""}));
}

// The uring mode takes short reads and long ones by different ways.
TEST_P(Matching, TheLastByteOfAPatternCountsAtAnyLength) {
    for (const size_t length : {1, 63, 64, 65, 300}) {
        const std::string start(length - 1, 'x');
        dir.file("same", start + "y and more");
        dir.file("other", start + "z and more");
        dir.file("short", start);
        EXPECT_EQ(call({"--magic", start + "y"}, "other\nsame\nshort\nsame\nother\n"),
                  (Result{0, "same\nsame\n", ""}));
    }
}

TEST_P(Matching, AnOffsetMayLiePastFourGigabytes) {
    dir.file("huge", "");
    dir.file("script", script);
    ASSERT_EQ(run({.argv = {"dd", "of=" + dir / "huge", "bs=1", "seek=5000000000"}, .input = "end"})
                  .status,
              0);
    EXPECT_EQ(call({"--magic=end", "--offset=5000000000", "--type=script"}, "huge\nscript\n"),
              (Result{0, "huge\nscript\n", ""}));
}

TEST_P(Matching, InterpretersAreFoundBehindSpacesAndEnv) {
    const Strings yes = {"#!/bin/sh",
                         "#! /bin/sh -e\n",
                         "#!\t/usr/local/bin/bash\r\n",
                         "#!python3\n",
                         "#!/usr/bin/env python3\n",
                         "#!/usr/bin/env -S bash -eu\n",
                         "#!/usr/bin/env -Sbash\n",
                         "#!/usr/bin/env -iS A=1 B='x y' /bin/bash\n",
                         "#!/usr/bin/env -S -u HOME -C/tmp --unset X --chdir=/ -- sh\n",
                         "#!/usr/bin/env --split-string=python3 -u\n",
                         "#!/usr/bin/env -S python3\\_-u\n",
                         "#!/usr/bin/env -S A=\"\\\"\\_\"\\_sh\\c comment\n",
                         "#!/usr/bin/perl5.36\n"};
    const Strings no = {"#!/bin/dash\n",
                        "#!/bin/shell\n",
                        "#!/bin/sh/x\n",
                        "#!/usr/bin/python3.11\n",
                        "#!/usr/bin/awk sh\n",
                        "#!/usr/bin/env\nsh\n",
                        "#!/usr/bin/env -u sh zsh\n",
                        "#!\n/bin/sh\n",
                        " #!/bin/sh\n",
                        "#!",
                        "#/bin/sh\n",
                        "#!/usr/bin/env -S \"sh\\_x\"\n",
                        "#!/bin/sh\\_-e\n",
                        "#!/usr/bin/env X=sh\n"};
    std::string list;
    std::string expected;
    for (size_t n = 0; const std::string& line : yes + no) {
        list += files({{std::to_string(n), line}});
        if (++n == yes.size()) expected = list;
    }
    EXPECT_EQ(call({"--interpreter", "sh,/bin/bash", "--interpreter=python3,perl*"}, list),
              (Result{0, expected, ""}));
}

TEST_P(Matching, InvertCountQuietAndSilentAreGreps) {
    const std::string list = files({{"yes", script}, {"no", "text"}, {"also", script}});
    const std::string missing = "magicgrep: gone: No such file or directory\n";
    EXPECT_EQ(call(shebang + Strings{"-v"}, list), (Result{0, "no\n", ""}));
    EXPECT_EQ(call(shebang + Strings{"-v"}, "yes\ngone\n"), (Result{2, "", missing}));
    EXPECT_EQ(call(shebang + Strings{"-c"}, list), (Result{0, "2\n", ""}));
    EXPECT_EQ(call(shebang + Strings{"-cv"}, "yes\n"), (Result{1, "0\n", ""}));
    EXPECT_EQ(call(shebang + Strings{"-s"}, "gone\nyes\n"), (Result{2, "yes\n", ""}));
    EXPECT_EQ(call(shebang + Strings{"-qc"}, "no\n"), (Result{1, "", ""}));
    EXPECT_EQ(call(shebang + Strings{"-q"}, "gone\nno\n"), (Result{2, "", missing}));
    EXPECT_EQ(call(shebang + Strings{"-q"}, "gone\nyes\nlater\n"), (Result{0, "", missing}));
}

TEST_P(Matching, OrderAndDuplicatesSurviveAnyChunkAndThreadCount) {
    const Many made = many(emulated() ? 2000 : 9000);
    for (const auto& [chunk, threads] : std::vector<std::pair<std::string, std::string>>{
             {"1", "3"}, {"7", "16"}, {"65", "1"}, {"100000", "2"}}) {
        EXPECT_EQ(call(shebang + Strings{"--chunk", chunk, "--threads", threads}, made.list),
                  (Result{0, made.matches, ""}));
    }
}

TEST_P(Matching, FilesInProcAreReadLikeAnyOther) {
    dir.symlink("version", "/proc/version");
    EXPECT_EQ(call({"--magic", "Linux version", "/proc/version", "version"}),
              (Result{0, "/proc/version\nversion\n", ""}));
}

TEST_P(Matching, BadOptionsNameTheirCause) {
    for (const auto& [arguments, cause] : std::vector<std::pair<Strings, std::string>>{
             {{}, "no pattern"},
             {{"--magic="}, "empty pattern in --magic"},
             {{"--hex=abc"}, "two hexadecimal digits"},
             {{"--type=elf,word"}, "unknown --type 'word': the types are 7z, ar,"},
             {{"--interpreter=sh,"}, "empty pattern in --interpreter"},
             {{"--magic=x", "--offset=-1"}, "invalid --offset value '-1'"},
             {{"--magic=x", "--chunk=0"}, "invalid --chunk value '0'"},
             {{"--magic=x", "--threads=0"}, "invalid --threads value '0'"},
             {{"--magic=x", "--mode=fast"}, "invalid --mode value 'fast'"}}) {
        const Result result = call(arguments);
        EXPECT_EQ(result.status, 2);
        EXPECT_THAT(result.err, HasSubstr(cause));
    }
}

}  // namespace
}  // namespace ac::test
