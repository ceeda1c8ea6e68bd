// Nothing is lost, and nothing is shown or written where it should not be.
#include <fcntl.h>
#include <sys/mount.h>
#include <sys/stat.h>

#include <csignal>
#include <filesystem>

#include "tests/cpx/fixture.h"
#include "tests/support/fuse_mount.h"
#include "tests/support/sandbox.h"
#include "tests/support/terminal.h"

namespace ac::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

class CpxSafety : public CpxTest {
  protected:
    mode_t mode_of(const std::string& name) const {
        struct stat status{};
        EXPECT_EQ(lstat((dir / name).c_str(), &status), 0) << name;
        return status.st_mode & ALLPERMS;
    }

    // Runs cp with -i, and calls MEANWHILE while it waits for its one answer.
    Result with_pause(const Strings& arguments, const std::string& asks_about,
                      const std::function<void()>& meanwhile) const {
        Dialogue talk(cp_command(Strings{"-i"} + arguments));
        const std::string question = "cp: overwrite '" + asks_about + "'? ";
        EXPECT_EQ(talk.receive(question.size()), question);
        // Longer than a tick of the clock that stamps files.
        usleep(25'000);
        meanwhile();
        talk.send("y\n");
        return talk.end();
    }

    void swap_for_link(const std::string& name, const std::string& target) const {
        std::filesystem::rename(dir / name, dir / "moved");
        dir.symlink(name, dir / target);
    }
};
IN_EVERY_MODE(CpxSafety, false);

TEST_P(CpxSafety, AFileIsNotCopiedOntoItselfEvenIfItBecomesSoMeanwhile) {
    dir.file("a", "kept");
    dir.file("b", "old");
    const Result result = with_pause({"a", "b"}, "b", [&] {
        std::filesystem::remove(dir / "b");
        dir.hard_link("b", "a");
    });
    EXPECT_EQ(result, (Result{1, "cp: 'a' and 'b' are the same file\n"}));
    EXPECT_EQ(read("a"), "kept");
}

TEST_P(CpxSafety, ADirectoryIsNotCopiedIntoItselfThroughALink) {
    dir.file("s/f", "data");
    dir.symlink("s/link", "../t");
    EXPECT_EQ(cp({"-rL", "s", "t"}),
              (Result{1, "", "cp: cannot copy a directory, 's', into itself, 't'\n"}));
    EXPECT_EQ(manifest(dir / "t").size(), 1);
}

TEST_P(CpxSafety, ADirectoryThatIsSwappedForALinkRedirectsNothing) {
    for (const char* name : {"s/d/first", "s/d/second", "s/d/sub/third", "t/d/first"}) {
        dir.file(name, name);
    }
    dir.directory("victim");
    const Result result =
        with_pause({"-aT", "s", "t"}, "t/d/first", [&] { swap_for_link("t/d", "victim"); });
    EXPECT_EQ(result, Result{});
    EXPECT_THAT(manifest(dir / "victim"), IsEmpty());
    EXPECT_EQ(read("moved/sub/third"), "s/d/sub/third");
}

TEST_P(CpxSafety, LinksThatAppearInTheDestinationAreNotFollowed) {
    for (const char* name : {"s/a", "s/b", "s/c/f", "t/a", "victim/f"}) dir.file(name, name);
    const Strings before = manifest(dir / "victim");
    const Result result = with_pause({"-rT", "s", "t"}, "t/a", [&] {
        swap_for_link("t/a", "victim/f");
        dir.symlink("t/b", dir / "victim/f");
        dir.symlink("t/c", dir / "victim");
    });
    EXPECT_EQ(result,
              (Result{1,
                      "cp: cannot create regular file 't/a': Too many levels of symbolic links\n"
                      "cp: will not copy 's/b' through just-created symlink 't/b'\n"
                      "cp: cannot overwrite non-directory 't/c' with directory 's/c'\n"}));
    EXPECT_EQ(manifest(dir / "victim"), before);
}

TEST_P(CpxSafety, AHardLinkIsNeverMadeToAnotherFile) {
    for (const char* name : {"s/d/f", "s/pause", "t/pause", "victim/f"}) dir.file(name, name);
    dir.hard_link("s/e/f", "s/d/f");
    const Result result =
        with_pause({"-aT", "s", "t"}, "t/pause", [&] { swap_for_link("t/d", "victim"); });
    EXPECT_THAT(result.out, HasSubstr("cannot create hard link 't/e/f' to 't/d/f'"));
    EXPECT_EQ(std::filesystem::hard_link_count(dir / "victim/f"), 1);
}

TEST_P(CpxSafety, ASourceThatIsReplacedIsReported) {
    for (const char* name : {"a", "b", "secret"}) dir.file(name, name);
    const Result result =
        with_pause({"a", "b"}, "b", [&] { std::filesystem::rename(dir / "secret", dir / "a"); });
    EXPECT_EQ(result,
              (Result{1, "cp: skipping file 'a', as it was replaced while being copied\n"}));
    EXPECT_EQ(read("b"), "b");
}

// The limit on a file's size kills the command in mid-file, as any signal might.
TEST_P(CpxSafety, AfterAKillEachFileIsAPrefixAndNoMoreReadable) {
    std::string data;
    for (int n = 0; data.size() < 400'000; n++) data += std::to_string(n);
    dir.file("s/private", data, 0600);
    dir.file("old/private", std::string(500'000, 'o'), 0644);
    dir.file("grouped/private", data, 0640);
    std::ignore = chown((dir / "grouped/private").c_str(), 7, 7);
    for (const Strings& arguments : std::vector<Strings>{
             {"-r", "s", "t"}, {"-a", "s", "u"}, {"-aT", "s", "old"}, {"-a", "grouped", "v"}}) {
        if (arguments[1] == "grouped" && geteuid() != 0) continue;
        Command limited = cp_command(arguments);
        limited.prepare = [] {
            set_limit(RLIMIT_CORE, 0);
            set_limit(RLIMIT_FSIZE, 300'000);
        };
        EXPECT_EQ(run(limited).status, 128 + SIGXFSZ);
        const std::string copy = arguments.back() + "/private";
        EXPECT_TRUE(read(copy) == data.substr(0, 300'000)) << copy;
        EXPECT_EQ(mode_of(copy), 0600) << copy;
    }
}

TEST_P(CpxSafety, APrivateDirectoryIsClosedBeforeItIsFilled) {
    for (const char* name : {"s/f", "t/f"}) dir.file(name, name);
    chmod((dir / "s").c_str(), 0700);
    EXPECT_EQ(with_pause({"-aT", "s", "t"}, "t/f", [&] { EXPECT_EQ(mode_of("t"), 0700); }),
              Result{});
}

TEST_P(CpxSafety, AFullDiskIsReportedForEachFileThatItSpoils) {
    REQUIRE_FUSE();
    const std::string data(50'000, 'x');
    for (int n = 0; n < 300; n++) dir.file("s/" + std::to_string(n), data);
    dir.directory("small");
    enter_mount_namespace();
    ASSERT_EQ(mount("tmpfs", (dir / "small").c_str(), "tmpfs", 0, "size=2m"), 0);
    const Result result = cp({"-a", "--threads=3", "s", "small/t"});
    EXPECT_EQ(result.status, 1);
    for (int n = 0; n < 300; n++) {
        const std::string name = "small/t/" + std::to_string(n);
        const bool is_named = result.err.find(name + "': No space left") != std::string::npos;
        EXPECT_EQ(is_named, read(name) != data) << name;
        EXPECT_TRUE(data.starts_with(read(name))) << name;
    }
    umount((dir / "small").c_str());
}

TEST_P(CpxSafety, AFailedCloseIsReportedByName) {
    REQUIRE_FUSE();
    for (const char* name : {"s/a", "s/b"}) dir.file(name, name);
    dir.directory("mount");
    const FuseMount mount(dir / "mount", {.close_error = EDQUOT});
    EXPECT_EQ(cp({"-r", "s", "mount/t"}),
              (Result{1, "",
                      "cp: failed to close 'mount/t/a': Disk quota exceeded\n"
                      "cp: failed to close 'mount/t/b': Disk quota exceeded\n"}));
}

}  // namespace
}  // namespace ac::test
