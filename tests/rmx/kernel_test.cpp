// What needs a kernel of our own: the AnyCall's economy, and other file systems.
#include <sys/mount.h>

#include "tests/kernel/system_call_count.h"
#include "tests/rmx/fixture.h"
#include "tests/support/disk_image.h"
#include "tests/support/terminal.h"

namespace ac::test {
namespace {

using testing::IsEmpty;

TEST(RmxEconomy, AtMost300SystemCallsFor5000Files) {
    for (const int directories : {50, 1}) {
        const TempDir dir;
        for (int n = 0; n < 5000; n++)
            dir.file("t/" + std::to_string(n % directories) + "/" + std::to_string(n), "x");
        give_to_nobody(dir.path());
        const SystemCallCount count = count_system_calls(
            {.argv = {tool("rmx"), "-r", "t", "--mode=anycall", "--threads=1", "--stats"},
             .directory = dir.path(),
             .unprivileged = true});
        EXPECT_THAT(left_in(dir.path()), IsEmpty());
        EXPECT_THAT(count.result.err, testing::HasSubstr("mode=anycall"));
        EXPECT_LE(count.total, 300) << testing::PrintToString(count.by_name);
        std::cout << count.total << " system calls\n";
    }
}

// Each stop ends a run wherever it is, and the driver resumes it.
TEST(RmxSignals, StopsInMidRunRepeatNoRemoval) {
    const TempDir dir;
    for (int n = 0; n < 3000; n++)
        dir.file("t/" + std::to_string(n % 500) + "/" + std::to_string(n), "");
    give_to_nobody(dir.path());
    Dialogue talk({.argv = {tool("rmx"), "-r", "--threads=1", "--mode=anycall", dir / "t"},
                   .unprivileged = true});
    talk.stop_and_continue_until_exit();
    EXPECT_EQ(talk.end(), Result{});
    EXPECT_THAT(left_in(dir.path()), IsEmpty());
}

TEST(RmxFileSystems, ABigTreeGoesOnEach) {
    for (const std::string mkfs :
         {"mkfs.ext4", "mkfs.ext2 -O ^filetype", "mkfs.xfs", "mkfs.btrfs"}) {
        const TempDir dir;
        ASSERT_EQ(mount_image(dir.path(), mkfs).status, 0) << mkfs;
        for (int n = 0; n < 400; n++)
            dir.file("t/" + std::string(120, 'n') + std::to_string(n) + (n % 8 == 0 ? "/d/f" : ""),
                     "");
        give_to_nobody(dir.path());
        EXPECT_EQ(
            run({.argv = {tool("rmx"), "-r", "--mode=anycall", dir / "t"}, .unprivileged = true}),
            Result{});
        EXPECT_NE(access((dir / "t").c_str(), F_OK), 0) << mkfs;
        EXPECT_EQ(umount(dir.path().c_str()), 0);
    }
}

}  // namespace
}  // namespace ac::test
