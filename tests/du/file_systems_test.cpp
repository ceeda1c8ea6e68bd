// What depends on the kind of file system, and what only FUSE can show.
#include <fcntl.h>
#include <sys/mount.h>

#include "tests/du/fixture.h"
#include "tests/support/disk_image.h"
#include "tests/support/fuse_mount.h"

namespace ac::test {
namespace {

class DuOnFuse : public DuTest {
  protected:
    void SetUp() override {
        REQUIRE_FUSE();
        REQUIRE_REFERENCE("du");
    }
};
IN_EVERY_MODE(DuOnFuse, false);

TEST_P(DuOnFuse, CountsTheLongestNames) {
    const FuseMount mount(dir.path());
    const size_t longest = mount.max_name();
    for (size_t n = 0; n < 60; n++) {
        const std::string stem = std::to_string(n);
        const std::string name = stored_long_name(stem, longest - n % 3 * longest / 4);
        mount.backing().file(n % 20 == 0 ? name + "/f" : name, "x");
    }
    EXPECT_TRUE(same_as_gnu(command({"-ab"})));
    EXPECT_EQ(call({"-sb"}), (Result{0, "60\t.\n", ""}));
}

TEST_P(DuOnFuse, TakesInodeNumberZeroAsGnuDoes) {
    const FuseMount mount(dir.path(), {.zero_inode = "zero*"});
    for (const char* name : {"a", "zero", "zero.d/f", "d/zero"}) sized(name, 3);
    for (int n = 0; n < 60; n++)
        mount.backing().file(
            "big/" + stored_long_name((n % 10 != 0 ? "zero" : "f") + std::to_string(n), 1000), "x");
    EXPECT_TRUE(same_as_gnu(command({"-ab"})));
    EXPECT_TRUE(same_as_gnu(command({"-sb", "zero", "zero.d", "d"})));
}

TEST_P(DuOnFuse, TouchesNothingThatIsExcluded) {
    for (const bool no_types : {false, true}) {
        if (no_types && emulated()) break;
        const FuseMount mount(dir.path(), {.no_types = no_types});
        for (const char* name : {"a", "hung", "hung.d/f", "d/hung", "d/e/f", "big/f"}) {
            mount.backing().file(name, "x");
        }
        for (int n = 0; n < 40; n++)
            mount.backing().file("big/" + stored_long_name("hung" + std::to_string(n), 1000), "x");
        for (const Strings& arguments : {Strings{"-s"}, {"-aL"}, {"-c", "hung.d", "d"}}) {
            const Command du = command(Strings{"-b", "--exclude=hung*"} + arguments);
            EXPECT_TRUE(same_as_gnu(du));
            mount.take_requests();
            run(du);
            const Strings requests = mount.take_requests();
            EXPECT_THAT(requests, testing::Contains("stat /d/e/f"));
            EXPECT_THAT(requests, testing::Each(testing::Not(testing::HasSubstr("hung"))));
        }
    }
}

// The links come in an order that is not that of their inodes, on any file system.
void make_big_directory(const TempDir& dir) {
    constexpr int files = 50;
    for (int n = 0; n < files; n++) dir.file("big/" + std::to_string(n), "");
    const int big = open((dir / "big").c_str(), O_RDONLY);
    for (int n = files; n <= 10'000; n++) {
        ASSERT_EQ(
            linkat(big, std::to_string(n * 7 % files).c_str(), big, std::to_string(n).c_str(), 0),
            0);
    }
    close(big);
    dir.symlink("link", "big");
}

// The driver chooses the order, so each option takes another mode.
void expect_gnus_order(const std::string& directory) {
    const Strings modes = modes_under_test(false);
    size_t turn = 0;
    for (const Strings& arguments :
         {Strings{"-L", "link"}, {"-P", "big"}, {"-D", "link"}, {"--exclude=*7", "big"}}) {
        EXPECT_TRUE(same_as_gnu({.argv = Strings{tool("du-ac"), "-al"} + arguments,
                                 .directory = directory,
                                 .environment = {"ANYCALL_MODE=" + modes[turn++ % modes.size()]}}));
        if (emulated()) break;
    }
}

class BigDirectoryOrder : public testing::TestWithParam<std::string> {
  protected:
    void SetUp() override {
        REQUIRE_FUSE();
        REQUIRE_REFERENCE("du");
    }

    TempDir dir{memory_directory()};
};

INSTANTIATE_TEST_SUITE_P(FileSystems, BigDirectoryOrder,
                         testing::ValuesIn(emulated() ? Strings{"tmpfs"}
                                                      : Strings{"tmpfs", "ext4", "xfs", "btrfs",
                                                                "overlay", "fuse"}),
                         [](const auto& one) { return one.param; });

TEST_P(BigDirectoryOrder, IsGnusWhetherLinksAreFollowedOrNot) {
    if (GetParam() == "fuse") {
        const FuseMount mount(dir.path());
        make_big_directory(mount.backing());
        return expect_gnus_order(dir.path());
    }
    const char* script = R"(case $1 in
        tmpfs) mount -t tmpfs tmpfs "$0" ;;
        overlay) mkdir low up work; mount -t overlay -o lowerdir=low,upperdir=up,workdir=work x "$0" ;;
    esac)";
    enter_mount_namespace();
    const Result mounted =
        GetParam() == "tmpfs" || GetParam() == "overlay"
            ? run({.argv = {"sh", "-ec", script, dir.path(), GetParam()}, .directory = dir.path()})
            : mount_image(dir.path(), "mkfs." + GetParam());
    if (mounted.status != 0) GTEST_SKIP() << "cannot mount " << GetParam() << ": " << mounted.err;
    make_big_directory(dir);
    expect_gnus_order(dir.path());
    EXPECT_EQ(umount(dir.path().c_str()), 0);
}

}  // namespace
}  // namespace ac::test
