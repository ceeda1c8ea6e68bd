// -K, -s, -R, --index-file, --backup, --to-command, and names in other character sets.
#include "tests/tarx/fixture.h"

namespace ac::test {
namespace {

using testing::HasSubstr;

class ReadOptions : public TarxTest {
  protected:
    void expect_as_gnu(const std::vector<Strings>& commands, const std::string& before = "") const {
        for (const Strings& words : commands) {
            EXPECT_TRUE(same_as_gnu({.archive = archive,
                                     .arguments = Strings{"-f", "../a.tar"} + words,
                                     .before = before}));
        }
    }

    std::string archive = TarBuilder()
                              .file("a", "1")
                              .directory("d/")
                              .file("d/f", noise(40'000))
                              .symlink("l", "a")
                              .hard_link("h", "a")
                              .file("n/" + std::string(120, 'n'))
                              .add({.name = "z", .data = "z", .pax = {{"mtime", "-1.25"}}})
                              .file("a", "2")
                              .finish();
};
IN_EVERY_MODE(ReadOptions, false);

TEST_P(ReadOptions, TakesNamesInOrder) {
    expect_as_gnu({{"-ts", "d", "l", "z"},
                   {"-ts", "l", "d", "z"},
                   {"-ts", "a", "absent", "z"},
                   {"-ts", "a"},
                   {"-xvs", "a", "h", "a"},
                   {"-ts", "--wildcards", "d*", "n*"}});
}

TEST_P(ReadOptions, StartsAtAMember) {
    expect_as_gnu({{"-tK", "l", "z", "d"}, {"-xvK", "d", "a"}, {"-tK", "absent"}});
    EXPECT_EQ(call({"-tK", "z"}, archive), (Result{0, "z\na\n"}));
    EXPECT_EQ(call({"-tK", "z", "z"}, archive), (Result{0, "z\n"}));
}

TEST_P(ReadOptions, NumbersBlocksAndListsToAFile) {
    expect_as_gnu({{"-tR"},
                   {"-xmvvR", "--utc", "d/f", "l"},
                   {"-xmR"},
                   {"-dvR"},
                   {"-tiR"},
                   {"-tv", "--index-file=index"},
                   {"-d", "--index-file=index"},
                   {"-xvO", "--index-file=index", "a"},
                   {"-t", "--index-file=no/index"}});
    const Result full = call({"-t", "--index-file=/dev/full"}, archive);
    EXPECT_EQ(full.status, 2);
    EXPECT_THAT(full.err, HasSubstr("/dev/full: write error"));
    archive = TarBuilder().file("a").blocks("damage").file("b").bytes();
    expect_as_gnu({{"-tR"}});
}

TEST_P(ReadOptions, BearOnCreationAsInGnuTar) {
    const std::string name(120, 'n');
    expect_as_gnu({{"-cvR", "f", name, "g"},
                   {"-cvR", "--index-file=index", "-Hpax", name, "f"},
                   {"-cs", "f"},
                   {"-cK", "f", "f"}},
                  "echo text | tee f g >" + name);
}

TEST_P(ReadOptions, CountsNoCheckpointsWhileSeeking) {
    expect_as_gnu({{"-t", "--checkpoint=1"},
                   {"-xm", "--checkpoint=1", "-b3", "z"},
                   {"-xm", "--checkpoint=1"},
                   {"-t", "--checkpoint=2", "-b1"}});
}

TEST_P(ReadOptions, PutsTheSlashOfATransformedNameAfterTheQuotes) {
    expect_as_gnu({{"-t", "--show-transformed-names", "--quoting-style=c"},
                   {"-tv", "--show-transformed-names", "--quoting-style=c", "--strip=1", "d"}});
}

TEST_P(ReadOptions, MakesBackups) {
    expect_as_gnu({{"-xmv", "--backup"},
                   {"-xm", "--backup=t"},
                   {"-xmvk", "--backup=simple"},
                   {"-xmvU", "--suffix=.old"},
                   {"-xmv", "--backup=off", "--suffix=x"},
                   {"-xmvh", "--backup"},
                   {"-x", "--backup=bad"}},
                  "echo old | tee d h z z.~9~ z.~010~ >z.~x~; ln -s z l; mkdir h~");
    expect_as_gnu({{"-xv", "--backup", "h"}, {"-xv", "--backup=numbered", "a"}}, "echo old >h");
    EXPECT_THAT(call({"-x", "--suffix=/../x"}, archive).err, HasSubstr("has a slash"));
}

TEST_P(ReadOptions, LosesNoMemberThatIsNamedLikeABackup) {
    archive = TarBuilder()
                  .file("d/f", "1")
                  .file("d/f", "2")
                  .file("d/f.~2~", "3")
                  .file("d/f", "4")
                  .file("d/f.~3~", "5")
                  .finish();
    expect_as_gnu({{"-xv", "--backup=numbered"}});
}

TEST_P(ReadOptions, FollowsNoBackupOfItsOwnLinkOutOfTheTarget) {
    dir.directory("outside");
    const Result result =
        extract(TarBuilder().symlink("l", "../outside").file("l").file("l~/f").finish(),
                {"--backup=simple", "--keep-directory-symlink"});
    EXPECT_THAT(result.err, HasSubstr("leads outside"));
    EXPECT_EQ(manifest(dir / "outside").size(), 1);
}

TEST_P(ReadOptions, PipesFilesToACommand) {
    const std::string show =
        "--to-command=env | grep ^TAR_ | grep -v 'TAR_[AC]TIME\\|OPTIONS' | sort; cksum";
    expect_as_gnu({{"-xv", show},
                   {"-x", "--to-command=true"},
                   {"-xO", show, "a"},
                   {"-x", "--to-command=exit 3", "--ignore-command-error"},
                   {"-x", show, show}});
    for (const auto& [command, told] : {std::pair("exit 3", "returned status 3"),
                                        std::pair("kill $$", "terminated on signal 15")}) {
        const Result failed = call({"-x", "--to-command", command}, archive);
        EXPECT_EQ(failed.status, 2);
        EXPECT_THAT(failed.err, HasSubstr(told));
    }
    const std::string odd = TarBuilder()
                                .add({.name = "$(x) `y`",
                                      .data = noise(300'000),
                                      .pax = {{"atime", "1.5"}, {"ctime", "2"}}})
                                .finish();
    EXPECT_EQ(call({"-x", R"(--to-command=echo "$TAR_FILENAME" $TAR_ATIME $TAR_CTIME)"}, odd),
              (Result{0, "$(x) `y` 1.5 2\n"}));
}

TEST_P(ReadOptions, ConvertsPaxNamesToTheLocale) {
    ASSERT_EQ(shell("localedef -i C -f ISO-8859-1 ./latin || test -d latin").status, 0);
    TarBuilder names;
    for (const std::string name : {"é", "é€", "é\xff"}) {
        names.add({.name = "x",
                   .type = '2',
                   .pax = {{"path", name}, {"linkpath", name}, {"uname", "ü"}}});
    }
    dir.file("a.tar", names.file("è").finish());
    const std::string start = "export LOCPATH=$PWD LC_ALL=latin; ";
    const std::string list = " -tvf a.tar --quoting-style=literal";
    const Result ours = shell(start + "\"$@\"" + list);
    EXPECT_EQ(ours, shell(start + "tar" + list));
    EXPECT_THAT(ours.out, HasSubstr("\xe9 -> \xe9\n"));
}

TEST_P(ReadOptions, BlameWhatGnuTarBlamesForANameBeneathAFile) {
    archive = TarBuilder()
                  .file("f")
                  .file("f/a")
                  .hard_link("f/b", "absent")
                  .hard_link("f/c", "f")
                  .finish();
    expect_as_gnu({{"-x"}, {"-xU"}});
}

TEST_P(ReadOptions, SkipKeptDirectoriesSilently) {
    expect_as_gnu({{"-xv", "--skip-old-files", "--keep-directory-symlink", "d"}}, "mkdir d");
}

TEST_P(ReadOptions, ExplainsItsUsage) {
    EXPECT_THAT(call({"--usage"}).out, HasSubstr("[-K|--starting-file=MEMBER]"));
    EXPECT_EQ(call({"-?"}), call({"--help"}));
    expect_as_gnu({{},
                   {"-xt"},
                   {"-t", "-f", "other"},
                   {"-t", "--warning=x"},
                   {"-t", "--sort=x"},
                   {"-t", "--checkpoint=x"},
                   {"-t", "--no-such"},
                   {"-t", "--occurrence"}});
}

}  // namespace
}  // namespace ac::test
