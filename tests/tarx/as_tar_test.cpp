// Under the name tar, what tarx lacks goes to the next tar on PATH.
#include "tests/tarx/fixture.h"

namespace ac::test {
namespace {

using testing::HasSubstr;

class AsTar : public TarxTest {
  protected:
    // Runs SCRIPT with $PATH set to PATH. The tar in "stub" shows what it gets.
    Result with_path(const std::string& path, const std::string& script) const {
        return shell(R"(mkdir -p link stub; ln -sf "$1" link/tar
            printf '#!/bin/sh\nprintf "<%%s>" "$@"; /bin/cat; exit 7\n' >stub/tar; chmod +x stub/tar
            PATH=)" + path +
                     "; " + script);
    }
};
IN_EVERY_MODE(AsTar, false);

TEST_P(AsTar, HandsOverTheWholeCommandWithItsInputUnread) {
    for (const std::string words :
         {"rf a.tar b", "-u", "-cf a.tar --backup b", "-t --newer=2020-01-01", "-A", "--delete",
          "-x --listed=s", "-tG", "-xM -f a -f b", "-xf host:a", "-x --index-file=index -T - -w",
          "-t --totals=USR1", "-t --checkpoint-action=bell"}) {
        std::string shown = "<";
        for (const char c : words) shown += c == ' ' ? "><" : std::string(1, c);
        EXPECT_EQ(with_path("link:stub", "echo input | tar " + words),
                  (Result{7, shown + ">input\n"}));
    }
    EXPECT_EQ(with_path("link:stub", "TAR_OPTIONS=-G tar -t"), (Result{7, "<-t>"}));
    EXPECT_EQ(with_path("link:stub", "TAPE=host:a tar -t"), (Result{7, "<-t>"}));
    EXPECT_NE(shell("test -e index").status, 0);
}

TEST_P(AsTar, KeepsWhatItCanDoAndRefusesUnderItsOwnName) {
    dir.file("a.tar", TarBuilder().file("f").finish());
    EXPECT_EQ(with_path("link:stub", "tar tf a.tar"), (Result{0, "f\n"}));
    EXPECT_EQ(with_path("link:stub", "tar --no-such-option").status, 64);
    const Result refused = with_path("stub", R"("$@" -r)");
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr("-r (--append) is not supported"));
}

TEST_P(AsTar, PassesOverItselfInEveryGuise) {
    ASSERT_EQ(shell(R"(mkdir -p copy script directory/tar plain; cp "$1" copy/tar; touch plain/tar
        printf '#!/bin/sh\nlink/tar "$@"\n' >script/tar; chmod +x script/tar)"),
              Result());
    const std::string selves = "link:copy:script:directory:plain:./link:./script";
    EXPECT_EQ(with_path(selves + ":stub", "tar -r"), (Result{7, "<-r>"}));
    EXPECT_EQ(with_path("stub:link", "link/tar -r"), (Result{7, "<-r>"}));
    const Result alone = with_path(selves, "tar -r");
    EXPECT_EQ(alone.status, 2);
    EXPECT_THAT(alone.err, HasSubstr("PATH has no other tar"));
}

TEST_P(AsTar, AppendsThroughGnuTar) {
    EXPECT_EQ(with_path("link:$PATH", "tar rf a.tar stub/tar; tar tf a.tar --threads=1"),
              (Result{0, "stub/tar\n"}));
}

}  // namespace
}  // namespace ac::test
