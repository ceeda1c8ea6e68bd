// What GNU find does not have.
#include <fcntl.h>
#include <sys/stat.h>

#include "tests/findx/fixture.h"

namespace ac::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class FindOwnWords : public FindTest {};
IN_EVERY_MODE(FindOwnWords, false);

TEST_P(FindOwnWords, MagicAndInterpreterReadOnlyRegularFiles) {
    dir.file("picture", "\x89PNG\r\n\x1a\n");
    dir.file("d/script", "#!/usr/bin/env python3.11\n");
    dir.file("d/text", "python");
    dir.symlink("link", "picture");
    dir.fifo("fifo");
    EXPECT_THAT(found("-magic elf,png"), ElementsAre("./picture"));
    EXPECT_THAT(found("-L -magic png"), ElementsAre("./link", "./picture"));
    EXPECT_THAT(found("-interpreter sh,python*"), ElementsAre("./d/script"));
    EXPECT_THAT(found("-type f ! -magic png ! -interpreter python* -exec echo {} +"),
                ElementsAre("./d/text"));
    EXPECT_THAT(call({"-magic", "nonesuch"}).err,
                HasSubstr("unknown -magic 'nonesuch': the types are"));
}

TEST_P(FindOwnWords, AFileThatMagicCannotReadIsReported) {
    dir.file("secret", "#!/bin/sh\n", 0);
    Command one = command({"-interpreter", "sh"});
    one.unprivileged = true;
    EXPECT_EQ(run(one), (Result{1, "", "findx: './secret': Permission denied\n"}));
}

TEST_P(FindOwnWords, GitignoreHidesFilesFromEveryAction) {
    dir.file(".gitignore", "*.o\n!kept.o\nbuild/\n");
    for (const char* name : {".git/HEAD", "a.c", "a.o", "d/kept.o", "d/build/f"})
        dir.file(name, "");
    EXPECT_THAT(found("-gitignore -type f"), ElementsAre("./.gitignore", "./a.c", "./d/kept.o"));
    EXPECT_THAT(found("-gitignore -name *.o -delete -print"), ElementsAre("./d/kept.o"));
    EXPECT_THAT(found("-name *.o"), ElementsAre("./a.o"));
}

TEST_P(FindOwnWords, JsonIsThatOfLsx) {
    dir.file("d/new\nline\xff", "text");
    dir.symlink("d/link", "nowhere");
    dir.fifo("d/fifo");
    const Result listed =
        run({.argv = {tool("lsx"), "--json", "-U", "d"}, .directory = dir.path()});
    ASSERT_THAT(listed.out, HasSubstr(R"("target":"nowhere")"));
    EXPECT_EQ(call(words_of("d -mindepth 1 -json")), listed);
    EXPECT_EQ(call(words_of("d -mindepth 1 -json -delete")), listed);
}

TEST_P(FindOwnWords, BirthTimesAreUsedWhereTheyAreKept) {
    dir.file("f", "");
    struct statx status{};
    ASSERT_EQ(statx(AT_FDCWD, (dir / "f").c_str(), 0, STATX_BTIME, &status), 0);
    const bool kept = (status.stx_mask & STATX_BTIME) != 0;
    const std::string seconds = std::to_string(status.stx_btime.tv_sec);
    EXPECT_EQ(call(words_of("f -newerBt 2000-01-01 -printf %Bs")).out, kept ? seconds : "");
    EXPECT_EQ(call(words_of("/proc -maxdepth 0 -printf <%B@> -newerBt 1960-01-01 -print")).out,
              "<>");
}

TEST_P(FindOwnWords, CommonOptionsComeBeforeThePaths) {
    const Result result = call(words_of("-L --threads 2 --stats -P --mode=" + GetParam() + " ."));
    EXPECT_EQ(result.out, ".\n");
    EXPECT_THAT(result.err, HasSubstr(GetParam() == "auto" ? "(auto" : "mode=" + GetParam()));
    EXPECT_EQ(call({".", "--stats"}), (Result{1, "", "findx: unknown predicate `--stats'\n"}));
    EXPECT_THAT(call({".", "-name", "x", "-help"}).out, HasSubstr("  -interpreter NAME"));
}

}  // namespace
}  // namespace ac::test
