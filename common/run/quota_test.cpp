#include "common/run/quota.h"

#include <gtest/gtest.h>

#include "tests/support/temp_dir.h"

namespace ac::test {
namespace {

TEST(Quota, IsTheLeastOnTheWayUpRoundedUp) {
    const TempDir root;
    EXPECT_EQ(cpu_quota(root.path()), std::nullopt);
    root.file("proc/self/cgroup", "0::/a/b:c/d\n");
    root.file("sys/fs/cgroup/a/b:c/d/cpu.max", "max 100000\n");
    EXPECT_EQ(cpu_quota(root.path()), std::nullopt);
    root.file("sys/fs/cgroup/a/b:c/cpu.max", "400000 100000\n");
    EXPECT_EQ(cpu_quota(root.path()), 4);
    root.file("sys/fs/cgroup/a/cpu.max", "75000 50000\n");
    EXPECT_EQ(cpu_quota(root.path()), 2);
    root.file("sys/fs/cgroup/cpu.max", "1000 100000\n");
    EXPECT_EQ(cpu_quota(root.path()), 1);
}

TEST(Quota, IsFoundInAContainerWithVersionOne) {
    const TempDir root;
    root.file("proc/self/cgroup", "3:cpuset:/x\n2:cpu,cpuacct:/docker/1f\n0::/\n");
    root.file("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    root.file("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    EXPECT_EQ(cpu_quota(root.path()), std::nullopt);
    root.file("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "300000\n");
    EXPECT_EQ(cpu_quota(root.path()), 3);
}

}  // namespace
}  // namespace ac::test
