// What needs root and a kernel of our own: other file systems, and the AnyCall's economy.
#include <fmt/ranges.h>
#include <sys/mount.h>

#include "tests/kernel/system_call_count.h"
#include "tests/support/disk_image.h"
#include "tests/tarx/fixture.h"

namespace ac::test {
namespace {

using testing::HasSubstr;

class InKernel : public TarxTest {};
IN_EVERY_MODE(InKernel, false);

TEST_P(InKernel, FiveThousandFilesTakeFewSystemCalls) {
    TarBuilder archive;
    for (int file = 0; file < 5000; file++) {
        const std::string directory = std::to_string(file / 50) + "/";
        if (file % 50 == 0) archive.directory(directory);
        archive.add({.name = directory + std::to_string(file),
                     .data = noise(700, file),
                     .uid = 1,
                     .user = "daemon"});
    }
    dir.file("a.tar", archive.finish());
    const SystemCallCount count = count_system_calls(command({"-xf", "a.tar", "--threads=1"}));
    EXPECT_EQ(count.result, Result());
    EXPECT_LE(count.total, 600) << fmt::format("{}", count.by_name);
    EXPECT_EQ(manifest(dir.path()).size(), 5102);
    EXPECT_EQ(read_file(dir / "99/4999"), noise(700, 4999));
    std::cout << count.total << " system calls\n";
}

TEST_P(InKernel, FiveThousandFilesAreArchivedInFewSystemCalls) {
    for (int file = 0; file < 5000; file++) {
        dir.file(fmt::format("d/{}/{}", file / 50, file), noise(700, file));
    }
    const SystemCallCount count = count_system_calls(command({"-cf", "a.tar", "--threads=1", "d"}));
    EXPECT_EQ(count.result, Result());
    EXPECT_LE(count.total, 600) << fmt::format("{}", count.by_name);
    EXPECT_EQ(shell("tar -c d | cmp - a.tar"), Result());
    std::cout << count.total << " system calls\n";
}

TEST_P(InKernel, AutoTakesTheModule) {
    const Result result = extract(TarBuilder().file("f", "x").finish(), {"--mode=auto", "--stats"});
    EXPECT_THAT(result.err, HasSubstr("mode=anycall"));
    EXPECT_EQ(read_file(dir / "out/f"), "x");
}

TEST_P(InKernel, ACpuQuotaMeansFewerThreads) {
    TarBuilder archive;
    for (int file = 0; file < 400; file++) archive.file(std::to_string(file));
    dir.file("a.tar", archive.finish());
    EXPECT_EQ(shell(R"(group=/sys/fs/cgroup; mount -t cgroup2 none $group
                       echo +cpu > $group/cgroup.subtree_control; mkdir $group/g; echo $$ > $group/g/cgroup.procs
                       for quota in max 100000; do
                           echo $quota 100000 > $group/g/cpu.max
                           strace -e clone,clone3 "$@" -xf a.tar 2>&1 | grep -c clone || true
                       done)"),
              Result(0, "1\n0\n"));
}

TEST_P(InKernel, AFullDiskNamesTheMember) {
    dir.file("a.tar", TarBuilder().file("fits", "x").file("large", noise(900'000)).finish());
    for (const std::string options :
         {"", "--no-seek", "--mode=burst", "--mode=sys", "--mode=libc"}) {
        const Result result =
            shell(R"(mkdir -p m; mount -t tmpfs -o size=256k none m; trap 'umount m' EXIT
                                       "$@" -xf a.tar -C m )" +
                  options);
        EXPECT_EQ(result.status, 2);
        EXPECT_THAT(result.err, HasSubstr("large: Cannot write: No space left on device"));
    }
}

TEST_P(InKernel, AFullTmpfsLeavesOnlyTheStartOfAHugeMember) {
    const Result result = shell(R"sh(yes "$(seq 1000)" | head -c 100M > huge; tar -cf a.tar huge
        mkdir m; mount -t tmpfs -o size=60M none m; trap 'umount m' EXIT
        "$@" -xf a.tar -C m --threads=2 || echo $?
        size=$(stat -c %s m/huge); test $size -gt 10000000; cmp -n $size huge m/huge)sh");
    EXPECT_EQ(result.status, 0) << result;
    EXPECT_EQ(result.out, "2\n");
    EXPECT_THAT(result.err, HasSubstr("huge: Cannot write: No space left on device"));
}

TEST_P(InKernel, WritesAHugeMemberOnExt4) {
    dir.directory("m");
    ASSERT_EQ(mount_image(dir / "m", "mkfs.ext4").status, 0);
    EXPECT_EQ(shell(R"sh(
        yes "$(seq 1000)" | head -c 70000001 > huge; echo a > after; tar -cf a.tar huge after
        "$@" -xf a.tar -C m --threads=2; cmp huge m/huge; cmp after m/after)sh"),
              Result());
    EXPECT_EQ(umount((dir / "m").c_str()), 0);
}

// Within one file system the kernel copies by copy_file_range, and between two by sendfile.
TEST_P(InKernel, CopiesLargeMembersOnEveryFileSystem) {
    dir.file("data", noise(3'000'001));
    dir.directory("m");
    for (const std::string mkfs : {"mkfs.ext4", "mkfs.xfs"}) {
        ASSERT_EQ(mount_image(dir / "m", mkfs).status, 0) << mkfs;
        EXPECT_EQ(shell(R"(tar -cf a.tar data; cp a.tar m
                        for archive in a.tar m/a.tar; do "$@" -xf $archive -C m; cmp data m/data; done)"),
                  Result());
        EXPECT_EQ(umount((dir / "m").c_str()), 0);
    }
}

}  // namespace
}  // namespace ac::test
