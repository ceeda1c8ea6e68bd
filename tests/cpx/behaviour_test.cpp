// What the comparisons cannot show: cpx's own options, odd hosts, and trees beyond GNU's reach.
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "tests/cpx/fixture.h"
#include "tests/support/fuse_mount.h"
#include "tests/support/sandbox.h"
#include "tests/support/terminal.h"

namespace ac::test {
namespace {

class CpxBehaviour : public CpxTest {
  protected:
    void make_files(int count, int directories) const {
        for (int n = 0; n < count; n++) {
            dir.file("s/" + std::to_string(n % directories) + "/" + std::to_string(n),
                     std::to_string(n), n % 3 == 0 ? 0666 : 0640);
        }
    }
    void expect_exact_copy(const Command& command) const {
        const Strings source = manifest(dir / "s");
        EXPECT_EQ(run(command), Result{});
        EXPECT_EQ(difference(source, manifest(dir / "t")), "");
    }
};
IN_EVERY_MODE(CpxBehaviour, false);

TEST_P(CpxBehaviour, AnArchiveCopyOfAnAwkwardTreeIsExact) {
    REQUIRE_FUSE();
    const TempDir source(memory_directory());
    Random random(1);
    make_random_tree(source, random, emulated() ? 300 : 1000);
    source.file("large", std::string(5'000'001, 'x'));
    const Strings before = manifest(source.path());
    EXPECT_EQ(cp({"-a", "--threads=4", source.path(), "t"}), Result{});
    EXPECT_EQ(difference(before, manifest(dir / "t")), "");
}

TEST_P(CpxBehaviour, ProgressCountsFilesAndBytes) {
    dir.file("s/a", std::string(2048, 'x'));
    dir.file("s/d/b", std::string(1024, 'x'));
    dir.symlink("s/link", "a");
    const Result result = cp({"-r", "--progress", "s", "t"});
    EXPECT_EQ(result.out, "");
    EXPECT_THAT(result.err, testing::ContainsRegex("3 files, 3.0KB, [0-9.]+[KM]?B/s, done\n$"));
}

TEST_P(CpxBehaviour, AFifoIsReadToItsEndButRemadeByARecursiveCopy) {
    dir.fifo("s/pipe");
    EXPECT_EQ(cp({"-r", "s", "t"}), Result{});
    EXPECT_EQ(manifest(dir / "t"), manifest(dir / "s"));
    Dialogue talk(cp_command({"/dev/stdin", "drained"}));
    talk.send(std::string(300'000, 'x'));
    EXPECT_EQ(talk.end(), Result{});
    EXPECT_EQ(read("drained").size(), 300'000);
}

TEST_P(CpxBehaviour, AnyDepthWorksWithFewDescriptors) {
    make_deep_tree(dir, "s", "level", emulated() ? 100 : 1000, [](int fd) {
        close(openat(fd, "file", O_WRONLY | O_CREAT, 0644));
        mkdirat(fd, "side", 0750);
    });
    Command deep = cp_command({"-a", "--threads=4", "s", "t"});
    deep.prepare = [] { set_limit(RLIMIT_NOFILE, 24); };
    EXPECT_EQ(run(deep), Result{});
    const auto listing = [&](const std::string& name) {
        return run({.argv = {"sh", "-c", "find . -printf '%d %f %m %T@\n' | sort"},
                    .directory = dir / name});
    };
    EXPECT_TRUE(listing("t") == listing("s"));
}

TEST_P(CpxBehaviour, ManySmallDirectoriesNeedFewDescriptors) {
    make_files(300, 150);
    Command narrow = cp_command({"-a", "--threads=4", "s", "t"});
    narrow.prepare = [] { set_limit(RLIMIT_NOFILE, 40); };
    expect_exact_copy(narrow);
}

TEST_P(CpxBehaviour, AnOldHostGetsTheSameCopy) {
    make_files(20, 2);
    dir.fifo("s/pipe");
    Command old = cp_command({"-a", "s", "t"});
    // No process under seccomp has the anycall mode.
    if (GetParam() == "anycall") old.argv.emplace_back("--mode=auto");
    old.prepare = [] {
        deny_calls_from(SYS_pidfd_send_signal, ENOSYS);
        deny_system_call(SYS_copy_file_range, ENOSYS);
        deny_system_call(SYS_statx, ENOSYS);
    };
    expect_exact_copy(old);
}

TEST_P(CpxBehaviour, OfTwoNamesThatDifferInCaseTheFirstWins) {
    REQUIRE_FUSE();
    dir.file("s/name", "first", 04755);
    dir.file("s/NAME", "second");
    dir.directory("mount");
    const FuseMount mount(dir / "mount", {.ignore_case = true});
    EXPECT_EQ(cp({"-r", "s", "mount/t"}),
              (Result{1, "", "cp: cannot create regular file 'mount/t/NAME': File exists\n"}));
    EXPECT_EQ(read("mount/t/name"), "first");
}

TEST_P(CpxBehaviour, ASourceWithoutEntryTypesIsCopiedAlike) {
    REQUIRE_FUSE();
    dir.directory("s");
    const FuseMount mount(dir / "s", {.no_types = true});
    mount.backing().file("d/e/f", "data");
    mount.backing().symlink("d/link", "e");
    mount.backing().fifo("pipe");
    EXPECT_EQ(cp({"-a", "s", "t"}), Result{});
    EXPECT_EQ(manifest(dir / "t"), manifest(mount.backing().path()));
}

TEST_P(CpxBehaviour, AFullStdoutStopsNoCopy) {
    make_files(3, 1);
    Command full = cp_command({"-av", "s", "t"});
    full.prepare = [] { redirect(STDOUT_FILENO, "/dev/full", O_WRONLY); };
    EXPECT_EQ(run(full), (Result{1, "", "cp: write error: No space left on device\n"}));
    EXPECT_EQ(manifest(dir / "t"), manifest(dir / "s"));
}

}  // namespace
}  // namespace ac::test
