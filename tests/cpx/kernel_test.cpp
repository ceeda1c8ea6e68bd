// What needs a kernel of our own: the AnyCall's economy, and other file systems.
#include <sys/mount.h>

#include <deque>
#include <filesystem>

#include "tests/cpx/fixture.h"
#include "tests/kernel/system_call_count.h"
#include "tests/support/disk_image.h"
#include "tests/support/terminal.h"

namespace ac::test {
namespace {

TEST(CpxEconomy, AtMost600SystemCallsFor5000Files) {
    const TempDir dir(memory_directory());
    for (int n = 0; n < 5000; n++) {
        dir.file("s/" + std::to_string(n % 50) + "/" + std::to_string(n), "x");
    }
    for (const std::string option : {"-a", "-r"}) {
        const SystemCallCount count =
            count_system_calls({.argv = {tool("cpx"), option, "s", "t" + option, "--mode=anycall",
                                         "--threads=1", "--stats"},
                                .directory = dir.path()});
        EXPECT_EQ(read_file(dir / ("t" + option + "/49/4999")), "x");
        EXPECT_THAT(count.result.err, testing::ContainsRegex("mode=anycall.*items=5000 "));
        EXPECT_LE(count.total, 600) << testing::PrintToString(count.by_name);
        std::cout << count.total << " system calls\n";
    }
}

// Each stop ends a run wherever it is, and the driver resumes it.
TEST(CpxSignals, StopsInMidRunLoseNothing) {
    const TempDir dir(memory_directory());
    for (int n = 0; n < 300; n++) {
        dir.file("s/" + std::to_string(n % 9) + "/" + std::to_string(n),
                 std::string(n % 100 == 0 ? 5'000'000 : n * 100, static_cast<char>(n)));
    }
    Dialogue talk({.argv = {tool("cpx"), "-a", "--threads=1", "--mode=anycall", "s", "t"},
                   .directory = dir.path()});
    talk.stop_and_continue_until_exit();
    EXPECT_EQ(talk.end(), Result{});
    EXPECT_EQ(difference(manifest(dir / "s"), manifest(dir / "t")), "");
}

class Mounted : public TempDir {
  public:
    explicit Mounted(const std::string& type) {
        const char* script =
            type == "tmpfs"
                ? R"(mount -t tmpfs x "$0")"
                : R"(cd "$0"; mkdir l u w; mount -t overlay -o lowerdir=l,upperdir=u,workdir=w x .)";
        const Result result = type == "tmpfs" || type == "overlay"
                                  ? run({.argv = {"sh", "-ec", script, path()}})
                                  : mount_image(path(), "mkfs." + type);
        EXPECT_EQ(result.status, 0) << type << ": " << result;
    }
    ~Mounted() { EXPECT_EQ(umount(path().c_str()), 0); }
};

// Both read one source, because two trees would have their inodes in different orders.
void compare_across(const TempDir& from, const TempDir& to, unsigned seed) {
    const std::string name = std::to_string(seed);
    Random random(seed);
    from.directory(name + "/1");
    make_colliding_tree(from / (name + "/1/s"), random, {40});
    Command cp = {.argv = random_cp_options(random), .unprivileged = random.one_in(2)};
    // Links to the source would let the first command change it for the second.
    std::erase_if(cp.argv, [](const std::string& word) { return word == "-l" || word == "-s"; });
    cp.argv = cp.argv + Strings{"-rT", from / (name + "/1/s"), random.one_in(2) ? "t" : "t/new"};
    cp.called_as = "cp";
    const auto outcome = [&](const Strings& program, const std::string& place) {
        to.directory(place + "/1/2");
        Random same(seed + 1);
        make_colliding_tree(to / (place + "/1/2/t"), same, {});
        Command one = cp;
        one.argv = program + cp.argv;
        one.directory = to / (place + "/1/2");
        const Result result = run(one);
        return std::pair(result, manifest(to / place));
    };
    const auto [got, got_tree] = outcome({tool("cpx"), "--mode=anycall"}, name + ".ours");
    const auto [expected, expected_tree] = outcome({reference("cp")}, name + ".gnu");
    EXPECT_EQ(got, expected) << testing::PrintToString(cp.argv);
    EXPECT_EQ(difference(expected_tree, got_tree), "") << testing::PrintToString(cp.argv);
}

TEST(CpxFileSystems, EachGivesGnusResultsAndSoDoesEachPair) {
    REQUIRE_REFERENCE("cp");
    const Strings types = {"ext4", "tmpfs", "xfs", "btrfs", "overlay"};
    std::deque<Mounted> mounts(types.begin(), types.end());
    // The first five rounds stay on one file system each, and 25 make every pair.
    for (unsigned round = 0; round < rounds(192); round++) {
        const size_t from = round % types.size();
        const size_t to = (from + round / types.size()) % types.size();
        SCOPED_TRACE(types[from] + " to " + types[to] + ", round " + std::to_string(round));
        compare_across(mounts[from], mounts[to], round);
    }
}

TEST(CpxFileSystems, FilesAreClonedUnlessThatIsForbidden) {
    const Mounted dir("xfs");
    dir.file("s/f", std::string(8 << 20, 'x'));
    const auto megabytes_for = [&](const Strings& arguments) {
        const auto available = [&] { return std::filesystem::space(dir.path()).available; };
        const auto before = static_cast<int64_t>(available());
        EXPECT_EQ(run({.argv = Strings{tool("cpx"), "--mode=anycall"} + arguments,
                       .directory = dir.path()}),
                  Result{});
        return (before - static_cast<int64_t>(available())) / (1 << 20);
    };
    EXPECT_LE(megabytes_for({"-r", "s", "tree"}), 1);
    EXPECT_LE(megabytes_for({"s/f", "one"}), 1);
    EXPECT_LE(megabytes_for({"-r", "--reflink", "s", "always"}), 1);
    EXPECT_GE(megabytes_for({"-r", "--reflink=never", "s", "never"}), 7);
    for (const char* name : {"tree", "always", "never"}) {
        EXPECT_EQ(manifest(dir / name), manifest(dir / "s")) << name;
    }
}

}  // namespace
}  // namespace ac::test
