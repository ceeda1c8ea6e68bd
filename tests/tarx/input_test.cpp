// Pipes, standard input, and --progress.
#include "tests/support/terminal.h"
#include "tests/tarx/fixture.h"

namespace ac::test {
namespace {

class Reading : public TarxTest {};
IN_EVERY_MODE(Reading, false);

TEST_P(Reading, LeavesWhatFollowsTheArchiveForTheNextProgram) {
    dir.file("both", TarBuilder().file("one", noise(700'000)).finish() +
                         TarBuilder().file("two", "2").finish() + "rest");
    const std::string readers = R"({ "$@" -xv; "$@" -t; cat; })";
    EXPECT_EQ(shell("cat both | " + readers), Result(0, "one\ntwo\nrest"));
    EXPECT_EQ(shell(readers + " < both"), Result(0, "one\ntwo\nrest"));
    EXPECT_EQ(read_file(dir / "one"), noise(700'000));
}

TEST_P(Reading, KeepsUpWithASlowPipeAndDoesNotWaitForItsEnd) {
    const std::string archive =
        TarBuilder().file("first", "1").file("second", noise(9000)).finish();
    Dialogue tarx(command({"-xv"}));
    tarx.send(archive.substr(0, 2000));
    ASSERT_EQ(tarx.receive(13), "first\nsecond\n");
    EXPECT_EQ(read_file(dir / "first"), "1");
    tarx.send(archive.substr(2000));
    EXPECT_EQ(tarx.wait(), 0);
    EXPECT_EQ(read_file(dir / "second"), noise(9000));
}

TEST_P(Reading, DecodesByContentFromFilesAndPipes) {
    dir.file("a.tar", TarBuilder().file("f", noise(50'000)).finish());
    for (const std::string program : {"gzip", "bzip2", "xz", "zstd"}) {
        EXPECT_EQ(shell(program + R"( -1c a.tar > a; "$@" -xf a; cat a | "$@" -xO | cmp - f
                                      "$@" -tf a -I )" +
                        program),
                  Result(0, "f\n"));
        EXPECT_EQ(read_file(dir / "f"), noise(50'000));
    }
}

TEST_P(Reading, RefusesATerminal) {
    const Terminal terminal;
    const Result result = shell(R"("$@" -x < )" + terminal.path());
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, testing::HasSubstr("Refusing to read archive contents from terminal"));
}

TEST_P(Reading, ProgressShowsABarWithBytesRateAndTimeLeft) {
    dir.file("a.tar", TarBuilder().file("f", std::string(2'000'000, 'x')).finish());
    const Result result = Terminal(100).run(command({"-xvf", "a.tar", "--progress"}), true);
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.out, testing::HasSubstr("\r\033[Kf\n"));
    EXPECT_THAT(result.out, testing::ContainsRegex(
                                R"(\[#{24}] 100% 2.0MiB of 2.0MiB, [0-9.]+[KMG]iB/s, 0:00 left)"));
    EXPECT_THAT(shell(R"(cat a.tar | "$@" -x --progress)").err, testing::HasSubstr("2.0MiB, "));
}

}  // namespace
}  // namespace ac::test
