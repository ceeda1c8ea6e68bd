// -d, against GNU's.
#include "tests/tarx/fixture.h"

namespace ac::test {
namespace {

class Diff : public TarxTest {};
IN_EVERY_MODE(Diff, false);

TEST_P(Diff, FindsEachKindOfDifference) {
    const std::string archive = TarBuilder()
                                    .directory("d/")
                                    .file("d/f", "hello")
                                    .file("a:b", "1")
                                    .hard_link("h", "a:b")
                                    .symlink("l", "d/f")
                                    .add({.name = "p", .type = '6'})
                                    .add({.name = "exact", .pax = {{"mtime", "1000.5"}}})
                                    .add({.name = "owned", .uid = 7, .gid = 8, .user = "root"})
                                    .file("big", noise(700'000))
                                    .file("/rooted")
                                    .finish();
    for (const std::string change : {
             "true",
             "chmod 700 d d/f p; touch exact; touch -d @1580702706.5 a:b",
             "printf jello >d/f; echo >>a:b; ln -sfn d l; touch -d @1000.7 exact",
             "rm -r d h l p; touch d h l p",
             "rm -r a:b l d exact; mkdir exact",
             "mv d/f g; ln -s ../g d/f; chmod 0 big a:b",
             "for at in 300000 690000; do printf xx | dd of=big bs=1 seek=$at conv=notrunc; done",
         }) {
        for (const Strings& options : {Strings{"-d"}, {"--compare", "-vvh", "--numeric-owner"}}) {
            EXPECT_TRUE(same_as_gnu({.archive = archive,
                                     .arguments = options + Strings{"-f", "../a.tar"},
                                     .before = "exec 2>/dev/null; tar -xf ../a.tar; " + change,
                                     .unprivileged = options.size() == 1,
                                     .own_options = {"--threads=3"}}))
                << change;
        }
    }
}

TEST_P(Diff, KeepsArchiveOrderAmongThreadsAndDirectories) {
    TarBuilder archive;
    for (unsigned n = 0; n < 600; n++) {
        archive.file("d/" + std::to_string(n), noise(n % 50 == 0 ? 400'000 : n, n));
    }
    EXPECT_TRUE(same_as_gnu(
        {.archive = archive.add({.name = "e", .type = 'Z'}).finish(),
         .arguments = {"-dvf", "../a.tar", "e", "-C", "sub", "d", "absent"},
         .before = "mkdir sub; cd sub; tar -xf ../../a.tar d; rm d/*7; truncate -s 400000 d/1?0",
         .own_options = {"--threads=4"}}));
}

TEST_P(Diff, LooksIntoHolesAndNoticesGrowth) {
    const std::string make =
        "truncate -s 1M s; echo x >>s; truncate -s 1T s; touch -d @9 s; tar -cSf a.tar s; ";
    const auto after = [&](const std::string& change) {
        return shell("rm -f s; " + make + change + "; touch -d @9 s; \"$@\" -df a.tar");
    };
    const auto poke = [](const std::string& at) {
        return "printf y | dd of=s bs=1 conv=notrunc status=none seek=" + at;
    };
    EXPECT_EQ(after("true"), Result());
    EXPECT_EQ(after(poke("5000")), (Result{1, "s: File fragment at 4608 is not a hole\n"}));
    EXPECT_EQ(after(poke("1048576")), (Result{1, "s: Contents differ\n"}));
    EXPECT_EQ(after(poke("8G")), (Result{1, "s: File fragment at 8589934592 is not a hole\n"}));
    EXPECT_EQ(after("echo >>s"), (Result{1, "s: Size differs\n"}));
}

TEST_P(Diff, CanLeaveAccessTimesAlone) {
    EXPECT_EQ(shell(R"(echo text >f; tar -cf a.tar f; touch -ad @5 f
                       "$@" -df a.tar --atime-preserve; stat -c %X f)"),
              (Result{0, "5\n"}));
}

TEST_P(Diff, NeedsFewDescriptorsAndFailsOnACutArchive) {
    TarBuilder archive;
    for (unsigned n = 0; n < 40; n++) archive.file(std::to_string(n), noise(70'000, n));
    dir.file("a.tar", archive.finish());
    EXPECT_EQ(shell(R"("$@" -xof a.tar; tar -czf b.tgz [0-9]*; ulimit -n 12
                       "$@" -df b.tgz --threads=8)"),
              Result());
    const Result cut = call({"-d"}, archive.bytes().substr(0, 30'000));
    EXPECT_EQ(cut.status, 2);
    EXPECT_THAT(cut.err, testing::HasSubstr("0: Unexpected EOF in archive"));
}

}  // namespace
}  // namespace ac::test
