// Nothing outside the operands is ever removed.
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <thread>

#include "tests/rmx/fixture.h"
#include "tests/support/fuse_mount.h"
#include "tests/support/random_tree.h"
#include "tests/support/sandbox.h"
#include "tests/support/terminal.h"

namespace ac::test {
namespace {

class RmxSafety : public RmxTest {
  protected:
    // NAME/f, NAME/d/f, NAME/d/d/f and so on, so that a stray call finds the name that it wants.
    void chain(std::string name, int levels) const {
        for (int level = 0; level < levels; level++, name += "/d") {
            dir.file(name + "/f", "");
            dir.file(name + "/e/f", "");
        }
    }

    bool exchange(const std::string& one, const std::string& other) const {
        return syscall(SYS_renameat2, AT_FDCWD, (dir / one).c_str(), AT_FDCWD,
                       (dir / other).c_str(), RENAME_EXCHANGE) == 0;
    }
};
IN_EVERY_MODE(RmxSafety, false);

std::string down(std::string path, size_t levels) {
    while (levels-- > 0) path += "/d";
    return path;
}

TEST_P(RmxSafety, RenamesAndSymlinkSwapsLeadItNowhere) {
    constexpr int levels = 24;
    chain("outside", levels);
    const Strings outside = left_in(dir / "outside");
    Random random(1);
    unsigned hits = 0;
    for (unsigned round = 0; round < rounds(24); round++) {
        for (int n = 0; n < 8; n++) chain("t/" + std::to_string(n), levels);
        dir.directory("links");
        Command command = rm_command({"-rf", "--threads=3", "t"});
        // Few descriptors make it close directories, and find them again.
        if (round % 2 == 0) command.prepare = [] { set_limit(RLIMIT_NOFILE, 20); };
        {
            const std::jthread meddler([&](const std::stop_token& stop) {
                const std::string link = "links/" + std::to_string(round);
                dir.symlink(link, dir / "outside");
                while (!stop.stop_requested()) {
                    const std::string victim =
                        down("t/" + std::to_string(random.below(8)), random.below(levels));
                    // What is moved may be emptied, but its new neighbours may not.
                    const std::string guest =
                        dir / (down("outside", random.below(levels)) + "/guest");
                    if (random.one_in(2) && rename((dir / victim).c_str(), guest.c_str()) == 0) {
                        hits++;
                        std::this_thread::yield();
                        if (rename(guest.c_str(), (dir / victim).c_str()) != 0) {
                            rename(guest.c_str(),
                                   (dir / ("links/away" + std::to_string(hits))).c_str());
                        }
                    } else if (exchange(victim, link)) {
                        hits++;
                        std::this_thread::yield();
                        if (!exchange(victim, link)) return;
                    }
                }
            });
            EXPECT_LE(run(command).status, 1);
        }
        ASSERT_EQ(left_in(dir / "outside"), outside);
        std::filesystem::remove_all(dir / "t");
    }
    EXPECT_GT(hits, 0);
}

// The same with no luck in it: rmx waits at a question, with the directories above it closed.
TEST_P(RmxSafety, AClosedDirectoryIsNotMistakenForAnother) {
    constexpr size_t levels = 30;
    dir.file(down("t", levels) + "/protected", "", 0444);
    chain("outside", levels + 2);
    for (size_t level = 0; level < levels; level++) dir.file(down("t", level) + "/f", "");
    Command command = rm_command({"-r", "---presume-input-tty", "t"});
    command.prepare = [] { set_limit(RLIMIT_NOFILE, 20); };
    Dialogue talk(command);
    const std::string question =
        "rm: remove write-protected regular empty file '" + down("t", levels) + "/protected'? ";
    ASSERT_EQ(talk.receive(question.size()), question);

    // Now both ".." and the names lead outside.
    const Strings outside = left_in(dir / "outside");
    const std::string guest = dir / (down("outside", 4) + "/guest");
    ASSERT_EQ(rename((dir / down("t", 5)).c_str(), guest.c_str()), 0);
    dir.symlink("link", dir / "outside/d");
    ASSERT_TRUE(exchange("t/d", "link"));
    talk.send("y\n");
    EXPECT_EQ(talk.end().status, 1);
    std::filesystem::remove_all(guest);
    EXPECT_EQ(left_in(dir / "outside"), outside);
}

TEST_P(RmxSafety, NoCallIsMadeButOneForEachEntry) {
    for (const char* name : {"f", "d/g"}) dir.file(name, "");
    const TempDir logs;
    Command traced = command({"-r", "--stats", "f", "d"});
    traced.argv = Strings{"strace", "-fqq", "-etrace=unlinkat", "-o" + logs / "log"} + traced.argv;
    traced.environment.emplace_back("ASAN_OPTIONS=detect_leaks=0");
    const Result result = run(traced);
    EXPECT_EQ(result.status, 0);
    // Two to stat the operands, and four to open, read and close the directory.
    if (GetParam() != "libc") {
        EXPECT_THAT(result.err, testing::EndsWith(" kernel_calls=9\n"));
    }
    const std::string log = read_file(logs / "log");
    // ThreadSanitizer removes a file of its own.
    const int others = log.find("/tsan.") != std::string::npos ? 1 : 0;
    EXPECT_EQ(std::ranges::count(log, '\n') - others, GetParam() == "anycall" ? 0 : 3);
}

TEST_P(RmxSafety, DotsAreRefusedUntouched) {
    dir.file("top/here/sub/f", "");
    const Strings before = left();
    for (const std::string operand : {".", "./", "..", "sub/.", "sub/../"}) {
        Command command = rm_command({"-rf", operand});
        command.directory = dir / "top/here";
        EXPECT_EQ(run(command), (Result{1, "",
                                        "rm: refusing to remove '.' or '..' directory: skipping '" +
                                            operand + "'\n"}));
    }
    EXPECT_EQ(left(), before);
}

// Only ever in a chroot, where all but one file is mounted read-only and the user is nobody.
TEST_P(RmxSafety, TheRootIsRefusedByAnyName) {
    REQUIRE_FUSE();
    dir.file("precious", "");
    dir.symlink("link", "/");
    give_to_nobody(dir.path());
    const std::string enter = R"(
        for path in /usr /lib /lib64 /dev /proc "${1%/*}"; do
            [ -e "$path" ] || continue
            mkdir -p ".$path"
            mount --bind -o ro "$path" ".$path"
        done
        exec chroot --userspec=65534:65534 . "$@")";
    Command jailed = command({"-rf", "/", "//", "link/"});
    jailed.argv = Strings{"unshare", "-m", "sh", "-ec", enter, "sh"} + jailed.argv;
    const std::string hint = "rmx: use --no-preserve-root to override this failsafe\n";
    EXPECT_EQ(
        run(jailed),
        (Result{1, "",
                "rmx: it is dangerous to operate recursively on '/'\n" + hint +
                    "rmx: it is dangerous to operate recursively on '//' (same as '/')\n" + hint +
                    "rmx: it is dangerous to operate recursively on 'link/' (same as '/')\n" +
                    hint}));
    EXPECT_EQ(access((dir / "precious").c_str(), F_OK), 0);
}

}  // namespace
}  // namespace ac::test
