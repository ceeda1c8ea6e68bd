// File systems that do not behave as ext4 does.
#include <filesystem>

#include "tests/support/fuse_mount.h"
#include "tests/tarx/fixture.h"

namespace ac::test {
namespace {

using testing::HasSubstr;

class OnFuse : public TarxTest {
  protected:
    void SetUp() override {
        REQUIRE_FUSE();
        dir.directory("out");
    }
};
IN_EVERY_MODE(OnFuse, false);

TEST_P(OnFuse, NoInodeNumberLetsALinkOfThisRunLeadOutside) {
    for (const Inodes inodes : {Inodes::new_at_every_stat, Inodes::all_the_same}) {
        const FuseMount mount(dir / "out", {.inodes = inodes, .ignore_case = true});
        mount.backing().directory("target");
        mount.backing().directory("outside");
        for (const std::string option : {"--keep-directory-symlink", "-P"}) {
            for (const std::string name : {"link/f", "LINK/f", "twin/f", "Twin/f"}) {
                const Result result =
                    call({"-x", "-C", "out/target", option}, TarBuilder()
                                                                 .symlink("link", "../outside")
                                                                 .hard_link("twin", "link")
                                                                 .file(name)
                                                                 .finish());
                EXPECT_EQ(result.status, 2);
                EXPECT_THAT(result.err, HasSubstr(name + ": Cannot open: a symbolic link leads"));
                EXPECT_TRUE(std::filesystem::is_empty(mount / "outside"));
            }
        }
    }
}

TEST_P(OnFuse, OldLinksAreFollowedWhateverTheInodeNumbers) {
    for (const Inodes inodes : {Inodes::new_at_every_stat, Inodes::all_the_same}) {
        const FuseMount mount(dir / "out", {.inodes = inodes});
        const TempDir& disk = mount.backing();
        disk.directory("target/run");
        disk.directory("outside");
        disk.symlink("target/in", mount / "target/run");
        disk.symlink("target/away", "../outside");
        EXPECT_EQ(call({"-x", "-C", "out/target"}, TarBuilder().file("in/a", "a").finish()),
                  Result());
        EXPECT_EQ(read_file(disk / "target/run/a"), "a");
        const std::string archive =
            TarBuilder().symlink("new", "../outside").file("away/b", "b").finish();
        EXPECT_EQ(call({"-x", "-C", "out/target"}, archive).status, 2);
        EXPECT_EQ(call({"-x", "-C", "out/target", "--keep-directory-symlink"}, archive), Result());
        EXPECT_EQ(read_file(disk / "outside/b"), "b");
    }
}

TEST_P(OnFuse, HardLinksAreRightWhateverTheInodeNumbers) {
    for (const Inodes inodes : {Inodes::new_at_every_stat, Inodes::all_the_same}) {
        const FuseMount mount(dir / "out", {.inodes = inodes});
        mount.backing().file("g", "old");
        EXPECT_EQ(
            extract(TarBuilder().file("f", "new").hard_link("f", "f").hard_link("g", "f").finish()),
            Result());
        EXPECT_EQ(read_file(mount.backing() / "f"), "new");
        EXPECT_EQ(read_file(mount.backing() / "g"), "new");
    }
}

TEST_P(OnFuse, TheLastSpellingOfADirectoryGivesItsMode) {
    const FuseMount mount(dir / "out", {.ignore_case = true});
    EXPECT_EQ(extract(TarBuilder().directory("d/", 0755).directory("D/", 0700).finish()), Result());
    EXPECT_EQ(shell("stat -c %a out/d"), Result(0, "700\n"));
}

TEST_P(OnFuse, ASymlinkNeedsNoOwnerOrTime) {
    const FuseMount mount(dir / "out", {.bare_symlinks = true});
    EXPECT_EQ(extract(TarBuilder().add({.name = "l", .type = '2', .link = "f", .uid = 7}).finish()),
              Result());
    EXPECT_EQ(std::filesystem::read_symlink(mount / "l"), "f");
}

TEST_P(OnFuse, AFailedCloseIsReported) {
    for (const int error : {EINTR, EIO}) {
        const FuseMount mount(dir / "out", {.close_error = error});
        const std::string archive = TarBuilder().file("f", "x").finish();
        const std::string cause = strerror(error);
        EXPECT_EQ(extract(archive),
                  Result(2, "",
                         "tarx: f: Cannot close: " + cause +
                             "\ntarx: Exiting with failure status due to previous errors\n"));
        dir.file("a.tar", archive);
        EXPECT_THAT(shell(R"(exec "$@" -xOf a.tar > out/g)").err,
                    HasSubstr("write error: " + cause));
    }
}

}  // namespace
}  // namespace ac::test
