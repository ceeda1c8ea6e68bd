// What needs root and a kernel of our own: other file systems, mounts, and the AnyCall's economy.
#include <sys/mount.h>

#include "tests/du/fixture.h"
#include "tests/kernel/system_call_count.h"
#include "tests/support/disk_image.h"
#include "tests/support/random_tree.h"
#include "tests/support/terminal.h"

namespace ac::test {
namespace {

using testing::HasSubstr;

// Runs a shell script with the directory as $0.
void shell(const TempDir& dir, const std::string& script) {
    const Result result = run({.argv = {"sh", "-ec", script, dir.path()}});
    ASSERT_EQ(result.status, 0) << script << "\n" << result;
}

// Debian's du agrees with 9.11 on everything that is asked here.
void expect_gnus_answer(const TempDir& dir, const Strings& arguments, const Strings& modes) {
    const std::string gnu = reference("du").empty() ? "/usr/bin/du" : reference("du");
    Command command = {
        .argv = Strings{gnu} + arguments, .directory = dir.path(), .called_as = "du"};
    const Result expected = run(command);
    EXPECT_NE(expected.out, "");
    for (const std::string& mode : modes) {
        command.argv = Strings{tool("du-ac"), "--mode=" + mode} + arguments;
        EXPECT_EQ(run(command), expected) << testing::PrintToString(command.argv);
    }
}

const Strings& all_modes() {
    static const Strings modes = {"anycall", "burst", "sys", "libc"};
    return modes;
}

struct FileSystem {
    std::string name;
    std::string mkfs;  // if it lies on an image
    std::string script;
};

class OnFileSystem : public testing::TestWithParam<FileSystem> {};

INSTANTIATE_TEST_SUITE_P(Kinds, OnFileSystem,
                         testing::Values(FileSystem{"ext4", "mkfs.ext4"},
                                         FileSystem{"without_d_type", "mkfs.ext2 -O ^filetype"},
                                         FileSystem{"xfs", "mkfs.xfs"},
                                         FileSystem{"btrfs", "mkfs.btrfs",
                                                    R"(btrfs subvolume create "$0/v"
                        echo text >"$0/v/f")"},
                                         FileSystem{"tmpfs", "", R"(mount -t tmpfs tmpfs "$0")"},
                                         FileSystem{"overlay", "", R"(mkdir -p "$0/upper" "$0/work"
                        mount -t overlay overlay "$0" \
                            -o "lowerdir=/usr/share/base-files,upperdir=$0/upper,workdir=$0/work")"}),
                         [](const auto& one) { return one.param.name; });

TEST_P(OnFileSystem, TheTotalsAreGnus) {
    const TempDir dir;
    if (!GetParam().mkfs.empty()) {
        ASSERT_EQ(mount_image(dir.path(), GetParam().mkfs).status, 0);
    }
    ASSERT_NO_FATAL_FAILURE(shell(dir, GetParam().script));
    Random random(3);
    make_random_tree(dir, random, 200);
    for (int n = 0; n < 300; n++) dir.file("big/" + std::string(120, 'n') + std::to_string(n), "");
    sync();
    expect_gnus_answer(dir, {"-s"}, all_modes());
    expect_gnus_answer(dir, {"-x"}, {"anycall"});
    expect_gnus_answer(dir, {"-aL"}, {"anycall"});
    EXPECT_EQ(umount(dir.path().c_str()), 0);
}

TEST(Mounts, CyclesRepeatsAndOtherFileSystemsAreTakenAsGnuTakesThem) {
    const TempDir dir;
    for (const char* name : {"t/a/f", "t/a/b/g", "t/file", "t/over", "outside"})
        dir.file(name, "x");
    ASSERT_NO_FATAL_FAILURE(shell(dir, R"(cd "$0"; mkdir t/a/b/loop t/twin t/other t/above
        mount -t tmpfs tmpfs t/other; echo y >t/other/h; mount --bind t/other/h t/over
        mount --bind t t/a/b/loop; mount --bind t/a t/twin; mount --bind . t/above)"));
    for (const Strings& arguments : std::vector<Strings>{
             {"t"}, {"-x", "t"}, {"-ax", "t"}, {"-al", "t"}, {"-sc", "t/a", "t"}}) {
        expect_gnus_answer(dir, arguments, all_modes());
    }
    shell(dir, R"(cd "$0/t"; umount above twin a/b/loop over other)");
}

TEST(Economy, AtMost300SystemCallsFor5000FilesIn50Directories) {
    const TempDir dir;
    for (int n = 0; n < 5000; n++) dir.file(std::to_string(n % 50) + "/" + std::to_string(n), "x");
    const SystemCallCount count = count_system_calls(
        {.argv = {tool("du-ac"), "-sb", "--mode=anycall", "--threads=1", "--stats"},
         .directory = dir.path(),
         .unprivileged = true});
    EXPECT_EQ(count.result.out, "5000\t.\n");
    EXPECT_THAT(count.result.err, HasSubstr("mode=anycall"));
    EXPECT_LE(count.total, 300) << testing::PrintToString(count.by_name);
    std::cout << count.total << " system calls\n";
}

// Each stop ends a run wherever it is, and the driver resumes it.
TEST(Signals, StopsInMidRunLoseNoEntry) {
    const TempDir dir;
    Random random(5);
    make_random_tree(dir, random, 2500);
    Command du = {
        .argv = {tool("du-ac"), "-sc", "--threads=1", "--stats", "--mode=anycall", dir.path()}};
    const Result calm = run(du);

    Dialogue talk(du);
    talk.stop_and_continue_until_exit();
    const Result harried = talk.end();
    EXPECT_THAT(harried.out, testing::StartsWith(calm.out));
    EXPECT_THAT(harried.out, HasSubstr(" items=2501 "));
    const auto transitions = [](const std::string& text) {
        return std::stoi(text.substr(text.find('=', text.find("transitions")) + 1));
    };
    EXPECT_GT(transitions(harried.out), transitions(calm.err));
}

}  // namespace
}  // namespace ac::test
