// Nothing outside the target is written, linked or changed.
#include <sys/syscall.h>

#include <filesystem>

#include "tests/support/sandbox.h"
#include "tests/support/terminal.h"
#include "tests/tarx/fixture.h"

namespace ac::test {
namespace {

using testing::HasSubstr;

class Confinement : public TarxTest {
  protected:
    void SetUp() override {
        TarxTest::SetUp();
        dir.file("outside/secret", "secret", 0600);
        dir.directory("out");
        untouched_ = manifest(dir / "outside");
    }

    void expect_untouched() const {
        EXPECT_EQ(manifest(dir / "outside"), untouched_);
        EXPECT_FALSE(std::filesystem::exists(dir / "escaped"));
    }
    void expect_refusal(const TarBuilder& archive, const Strings& options = {}) const {
        const Result result = extract(archive.finish(), options);
        EXPECT_EQ(result.status, 2) << result;
        EXPECT_THAT(result.err, HasSubstr("only -P"));
        expect_untouched();
    }

  private:
    Strings untouched_;
};
IN_EVERY_MODE(Confinement, false);

TEST_P(Confinement, NamesStayInside) {
    const Result result = extract(TarBuilder()
                                      .file("../escaped")
                                      .file("d/../../escaped")
                                      .file(dir / "escaped")
                                      .hard_link("one", "../outside/secret")
                                      .hard_link("two", dir / "outside/secret")
                                      .finish());
    EXPECT_EQ(result.status, 2);
    EXPECT_TRUE(std::filesystem::exists(dir / "out" + dir / "escaped"));
    expect_untouched();
}

TEST_P(Confinement, TransformedNamesStayInside) {
    const std::string archive = TarBuilder().directory("d/").file("f").hard_link("h", "s").finish();
    for (const std::string& option :
         Strings{"--transform=s,^f,../escaped,", "--transform=s,^d,../outside,",
                 "--transform=s,^f," + dir / "escaped,", "--transform=s,^s,../outside/secret,"}) {
        EXPECT_THAT(extract(archive, {option}).err, HasSubstr("Removing leading"));
        expect_untouched();
    }
    EXPECT_EQ(extract(TarBuilder().file("x/" + dir / "escaped").finish(), {"--strip-components=1"}),
              Result());
    expect_refusal(TarBuilder().file("x"), {"--one-top-level=../escaped"});
}

TEST_P(Confinement, NoOptionFollowsALinkThatThisRunPlanted) {
    for (const std::string& target : {std::string("../outside"), dir / "outside"}) {
        for (const Strings& options : std::vector<Strings>{
                 {}, {"--keep-directory-symlink"}, {"-P"}, {"-h", "--overwrite"}}) {
            expect_refusal(TarBuilder()
                               .symlink("l", target)
                               .file("l/secret", "x")
                               .file("l/new/f")
                               .directory("l/.")
                               .hard_link("h", "l/secret")
                               .hard_link("twin", "l")
                               .file("twin/secret"),
                           options);
        }
    }
    expect_refusal(TarBuilder().symlink("f", "../outside/secret").file("f", "x"),
                   {"-h", "--overwrite"});
}

TEST_P(Confinement, ALinkStaysPlantedUnderAnotherTarget) {
    dir.directory("out/d");
    expect_refusal(TarBuilder().symlink("d/l", "../../outside").file("l/secret"),
                   {"--keep-directory-symlink", "d/l", "-C", "d", "l/secret"});
}

TEST_P(Confinement, ALinkStaysPlantedThroughABindMount) {
    if (geteuid() != 0) GTEST_SKIP() << "only root can mount";
    dir.directory("out/d");
    dir.directory("out/bound");
    dir.file("a.tar", TarBuilder().symlink("d/l", "../../outside").file("bound/l/secret").finish());
    const Result result = shell(R"(unshare -m sh -ec 'mount --bind out/d out/bound; "$@"' sh \
                                   "$@" -xf a.tar -C out --keep-directory-symlink)");
    EXPECT_THAT(result.err, HasSubstr("bound/l/secret: Cannot open: a symbolic link leads"));
    expect_untouched();
}

TEST_P(Confinement, AnOldLinkThatIsKeptStaysOld) {
    dir.symlink("out/l", "../outside");
    EXPECT_EQ(extract(TarBuilder().symlink("l", "../outside").file("l/new", "x").finish(),
                      {"--skip-old-files", "--keep-directory-symlink"}),
              Result());
    EXPECT_EQ(read_file(dir / "outside/new"), "x");
}

TEST_P(Confinement, AnOldLinkLeadsOutsideOnlyOnRequest) {
    ASSERT_EQ(extract(TarBuilder().symlink("l", "../outside").finish()), Result());
    const TarBuilder archive = TarBuilder().file("l/new/f", "x");
    expect_refusal(archive);
    expect_refusal(TarBuilder().hard_link("h", "l/secret"));
    expect_refusal(TarBuilder().directory("l/", 0777), {"-h"});
    EXPECT_THAT(extract(archive.finish()).err,
                testing::ContainsRegex("--keep-directory-symlink.* gives up confinement"));
    EXPECT_THAT(call({"--help"}).out, HasSubstr("Extraction is confined to the target"));
    for (const std::string option : {"-P", "--keep-directory-symlink"}) {
        EXPECT_EQ(extract(archive.finish(), {option}), Result());
        EXPECT_EQ(std::filesystem::remove_all(dir / "outside/new"), 2);
    }
}

TEST_P(Confinement, AnOldLinkThatResolvesInsideIsFollowed) {
    dir.directory("out/run");
    dir.symlink("out/var/run", dir / "out/run");
    dir.symlink("out/var/round", "../../out/run");
    dir.symlink("alias", "out");
    dir.symlink("out/by-alias", dir / "alias/run");
    const TarBuilder archive =
        TarBuilder().file("var/run/a", "a").file("var/round/b", "b").file("by-alias/c", "c");
    EXPECT_EQ(extract(archive.finish()), Result());
    for (const std::string name : {"a", "b", "c"})
        EXPECT_EQ(read_file(dir / "out/run/" + name), name);

    const std::string from_root =
        TarBuilder().file(dir.path().substr(1) + "/out/var/run/r", "r").finish();
    EXPECT_EQ(call({"-x", "-C", "/"}, from_root), Result());
    EXPECT_EQ(read_file(dir / "out/run/r"), "r");
}

TEST_P(Confinement, AbsoluteNamesAreHonouredOnRequest) {
    EXPECT_EQ(extract(TarBuilder().file("../up/a", "a").file(dir / "up/a", "b").finish(), {"-P"}),
              Result());
    EXPECT_EQ(read_file(dir / "up/a"), "b");
}

// Members of every type fight over a few names, with links that lead out by every route.
TEST_P(Confinement, HoldsForRandomArchivesOnManyThreads) {
    const Strings names = {"a",        "b",        "a/a",        "a/b", "b/a",
                           "a/secret", "b/secret", "a/a/secret", "a/."};
    const Strings targets = {
        "..", "../outside", "../../outside", dir / "outside",    dir / "outside/secret", "a",
        "b",  ".",          "a/..",          "../outside/secret"};
    const Strings options = {"--overwrite", "--recursive-unlink", "-h",
                             "-U",          "--no-overwrite-dir", "-p"};
    for (unsigned seed = 0; seed < rounds(24); seed++) {
        SCOPED_TRACE(seed);
        Random random(seed);
        TarBuilder archive;
        for (int member = 0; member < 60; member++) {
            const std::string& name = random.pick(names);
            switch (random.below(6)) {
                case 0: archive.directory(name, 0777); break;
                case 1: archive.hard_link(name, random.pick(names)); break;
                case 2: archive.add({.name = name, .type = '6', .mode = 0777, .uid = 5}); break;
                case 3:
                    archive.file(name, std::string(random.one_in(8) ? 2'200'000 : 9, 'x'));
                    break;
                default: archive.symlink(name, random.pick(targets));
            }
        }
        Command ours =
            command({"-x", "-C", "out", "--threads=4", random.pick(options)}, archive.finish());
        if (random.one_in(3)) ours.argv.emplace_back("-h");
        // The module steps aside for a filter, and comes only with kernels that have the call.
        if (seed % 2 == 1 && GetParam() != "anycall") {
            ours.prepare = [] { deny_system_call(SYS_openat2, ENOSYS); };
        }
        EXPECT_THAT(run(ours).status, testing::AnyOf(0, 2));
        expect_untouched();
        EXPECT_EQ(std::distance(std::filesystem::directory_iterator(dir.path()), {}), 2);
    }
}

TEST_P(Confinement, HoldsWhenADirectoryBecomesALinkBehindOurBack) {
    dir.directory("out/d");
    Dialogue tarx(command({"-xv", "-C", "out"}));
    tarx.send(TarBuilder().file("d/first").bytes());
    ASSERT_EQ(tarx.receive(8), "d/first\n");
    std::filesystem::remove_all(dir / "out/d");
    dir.symlink("out/d", "../outside");
    tarx.send(TarBuilder().file("d/secret").directory("d/new/").finish());
    EXPECT_EQ(tarx.end().status, 2);
    expect_untouched();
}

}  // namespace
}  // namespace ac::test
