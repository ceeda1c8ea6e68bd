// --in-root and --whiteouts.
#include "tests/tarx/fixture.h"

namespace ac::test {
namespace {

using testing::HasSubstr;

class Layers : public TarxTest {
  protected:
    void SetUp() override {
        TarxTest::SetUp();
        ASSERT_EQ(shell("mkdir out outside; echo kept >outside/f").status, 0);
        outside_ = manifest(dir / "outside");
    }
    void TearDown() override { EXPECT_EQ(manifest(dir / "outside"), outside_); }

    void lower(const std::string& script) const { ASSERT_EQ(shell("cd out; " + script), Result()); }
    // The names in the target, with their types.
    std::string names() const {
        return shell("cd out; find . -mindepth 1 -printf '%P:%y\\n' | sort | xargs").out;
    }

  private:
    Strings outside_;
};
IN_EVERY_MODE(Layers, false);

TEST_P(Layers, ResolveLinksAsIfTheTargetWereTheRoot) {
    const std::string archive = TarBuilder()
                                    .directory("var/run/")
                                    .file("var/run/a")
                                    .file("up/b")
                                    .symlink("new", "/var/run/../made")
                                    .file("new/c")
                                    .hard_link("var/run/h", "new/c")
                                    .finish();
    for (const std::string option : {"--overwrite-dir", "-P", "--backup", "--whiteouts"}) {
        lower("rm -rf ./*; mkdir var run; ln -s /run var/run; ln -s ../../.. up");
        EXPECT_EQ(extract(archive, {"--in-root", option}), Result()) << option;
        EXPECT_EQ(names(),
                  "b:f made/c:f made:d new:l run/a:f run/h:f run:d up:l var/run:l var:d\n");
    }
}

TEST_P(Layers, ReachNothingOutsideInAnyWay) {
    const std::string outside = dir / "outside";
    TarBuilder archive;
    for (const std::string link : {"absolute", "relative"}) {
        archive.file(link + "/.wh.f").file(link + "/.wh..wh..opq").hard_link("h", link + "/f");
        archive.file(link + "/f", "changed").directory(link + "/", 0700);
    }
    archive.file("file", "changed").file("../outside/f").file(outside + "/.wh.f").file("loop/f");
    for (const Strings& options :
         {Strings{},
          {"--in-root"},
          {"--in-root", "-P", "-h", "--overwrite"},
          {"--in-root", "--keep-directory-symlink", "--recursive-unlink"}}) {
        lower("rm -rf ./*; ln -s " + outside + " absolute; ln -s ../outside relative; ln -s " +
              outside + "/f file; ln -s /loop loop");
        EXPECT_EQ(extract(archive.finish(), options + Strings{"--whiteouts"}).status, 2);
        EXPECT_EQ(read_file(outside + "/f"), "kept\n");
    }
    EXPECT_THAT(extract("", {"--whiteouts", "-P"}).err, HasSubstr("add '--in-root'"));
}

TEST_P(Layers, RemoveWhatIsWhitedOut) {
    lower("mkdir -p d/e keep; touch d/e/f f keep/f keep/g; ln -s ../outside l; ln -s /keep k");
    const std::string archive = TarBuilder()
                                    .file(".wh.d")
                                    .file("./.wh.f")
                                    .file(".wh.l")
                                    .file("k/.wh.g")
                                    .file(".wh.absent")
                                    .file("no/.wh.x")
                                    .finish();
    EXPECT_EQ(extract(archive, {"--whiteouts", "--in-root"}), Result());
    EXPECT_EQ(names(), "k:l keep/f:f keep:d\n");
    EXPECT_EQ(extract(TarBuilder().file(".wh.k").finish()), Result());
    EXPECT_EQ(names(), ".wh.k:f k:l keep/f:f keep:d\n");
}

TEST_P(Layers, HideOnlyLowerLayersWhereverTheWhiteoutStands) {
    for (const std::string whiteout : {"a/.wh..wh..opq", "a/.wh.b", ".wh.a"}) {
        for (size_t place = 0; place <= 3; place++) {
            lower("chmod -R u+w .; rm -rf ./*; mkdir -p a/b/c a/b/old; touch a/b/c/old a/b/f");
            std::vector<TarEntry> entries = {{.name = "a/b/", .type = '5', .mode = 0555, .time = 5},
                                             {.name = "a/b/c/new"},
                                             {.name = "a/b/f"}};
            entries.insert(entries.begin() + static_cast<ptrdiff_t>(place), {.name = whiteout});
            TarBuilder archive;
            for (const TarEntry& entry : entries) archive.add(entry);
            EXPECT_EQ(extract(archive.finish(), {"--whiteouts"}), Result());
            EXPECT_EQ(names(), "a/b/c/new:f a/b/c:d a/b/f:f a/b:d a:d\n") << whiteout << place;
            EXPECT_EQ(shell("stat -c '%a %Y' out/a/b").out, "555 5\n");
        }
    }
}

TEST_P(Layers, ReplaceADirectoryWithAllInIt) {
    lower("mkdir -p a/b c/d; touch a/b/f e");
    const std::string archive = TarBuilder().file("a").symlink("c", "a").directory("e/").finish();
    EXPECT_EQ(extract(archive, {"--whiteouts"}), Result());
    EXPECT_EQ(names(), "a:f c:l e:d\n");
}

TEST_P(Layers, RefuseWhiteoutsThatNameNoFile) {
    lower("mkdir d; touch d/f");
    for (const std::string name : {".wh.", ".wh..", ".wh...", "d/.wh...", ".wh.d/f", "."}) {
        EXPECT_EQ(extract(TarBuilder().file(name).finish(), {"--whiteouts"}).status, 2) << name;
    }
    EXPECT_EQ(names(), "d/f:f d:d\n");
}

}  // namespace
}  // namespace ac::test
