#include <fcntl.h>
#include <sys/stat.h>

#include "tests/rmx/fixture.h"
#include "tests/support/fuse_mount.h"
#include "tests/support/random_tree.h"
#include "tests/support/sandbox.h"
#include "tests/support/terminal.h"

namespace ac::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class RmxBehaviour : public RmxTest {};
IN_EVERY_MODE(RmxBehaviour, false);

TEST_P(RmxBehaviour, NamesWhatItRemovesDepthFirst) {
    dir.file("a/b/it's", "");
    dir.file("kept", "");
    EXPECT_EQ(
        rm({"-rv", "a//"}),
        (Result{0, "removed \"a/b/it's\"\nremoved directory 'a/b'\nremoved directory 'a/'\n"}));
    EXPECT_THAT(left(), ElementsAre("kept"));
}

TEST_P(RmxBehaviour, OperandsThatOverlapGoInOrder) {
    for (const char* name : {"a/b/f", "c/f", "c/g"}) dir.file(name, "");
    dir.symlink("first", "c");
    dir.symlink("second", "first");
    EXPECT_EQ(rm({"-r", "--threads=4", "a", "a/b", "first", "second/f", "c/g", "c/../c/g"}),
              (Result{1, "",
                      "rm: cannot remove 'a/b': No such file or directory\n"
                      "rm: cannot remove 'second/f': No such file or directory\n"
                      "rm: cannot remove 'c/../c/g': No such file or directory\n"}));
    EXPECT_THAT(left(), ElementsAre("c", "c/f", "second"));
}

TEST_P(RmxBehaviour, AnyDepthWorksWithTwentyDescriptors) {
    for (const char* how : {"-rf", "-ri"}) {
        const size_t levels = emulated() ? 300 : 3000;
        make_deep_tree(dir, "deep", "x", levels, [](int fd) {
            close(openat(fd, "f", O_CREAT | O_WRONLY, 0644));
            mkdirat(fd, "side", 0755);
        });
        std::string yes;
        for (size_t n = 0; n < 5 * levels; n++) yes += "y\n";
        Command command = rm_command({how, "--threads=4", "deep"}, yes);
        command.prepare = [] { set_limit(RLIMIT_NOFILE, 20); };
        EXPECT_EQ(run(command).status, 0) << how;
        EXPECT_THAT(left(), IsEmpty());
    }
}

TEST_P(RmxBehaviour, NothingGoesAheadOfAQuestion) {
    for (int n = 0; n < 600; n++) dir.file("later/" + std::to_string(n), "");
    dir.file("first/protected", "", 0444);
    Dialogue talk(rm_command({"-r", "---presume-input-tty", "--threads=4", "first", "later"}));
    const std::string question =
        "rm: remove write-protected regular empty file 'first/protected'? ";
    EXPECT_EQ(talk.receive(question.size()), question);
    usleep(50'000);
    EXPECT_EQ(left().size(), 603);
    talk.send("y\n");
    EXPECT_EQ(talk.end(), Result{});
    EXPECT_THAT(left(), IsEmpty());
}

TEST_P(RmxBehaviour, ATerminalOnStdinIsWhatMakesItAsk) {
    const Terminal terminal;
    chmod(terminal.path().c_str(), 0666);
    dir.file("d/protected", "text", 0444);
    Command command = rm_command({"-r", "d"});
    command.prepare = [&] { redirect(0, terminal.path(), O_RDONLY | O_NOCTTY); };
    terminal.type("n\n");
    EXPECT_EQ(run(command), (Result{1, "",
                                    "rm: remove write-protected regular file 'd/protected'? "
                                    "rm: cannot remove 'd': Directory not empty\n"}));
    EXPECT_EQ(rm({"-r", "d"}), Result{});
    EXPECT_THAT(left(), IsEmpty());
}

TEST_P(RmxBehaviour, AFailedWriteStopsNoRemoval) {
    for (int n = 0; n < 700; n++)
        dir.file(std::to_string(n % 2) + "/" + std::string(200, 'n') + std::to_string(n), "");
    Command command = rm_command({"-rv", "0", "./0/../1", "1"});
    command.prepare = [] { redirect(1, "/dev/full", O_WRONLY); };
    const Result result = run(command);
    EXPECT_EQ(result.status, 1);
    EXPECT_THAT(result.err, testing::EndsWith("rm: write error: No space left on device\n"));
    EXPECT_THAT(left(), IsEmpty());
}

TEST_P(RmxBehaviour, ProgressEndsWithTheCount) {
    for (const char* name : {"d/a", "d/b/c"}) dir.file(name, "");
    const Result result = rm({"-r", "--progress", "d"});
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.err, testing::EndsWith("\n4 removed, done\n"));
}

TEST_P(RmxBehaviour, FuseWithoutTypesOrSteadyInodeNumbers) {
    REQUIRE_FUSE();
    dir.directory("m");
    const FuseMount mount(dir / "m", {.inodes = Inodes::new_at_every_stat, .no_types = true});
    for (const char* how : {"-r", "-ri"}) {
        for (const char* name : {"t/a/b/f", "t/a/g", "t/h", "kept/f"})
            mount.backing().file(name, "");
        mount.backing().symlink("t/link", "../kept");
        EXPECT_EQ(call({how, "m/t"}, "y\ny\ny\ny\ny\ny\ny\ny\ny\ny\n").status, 0);
        EXPECT_THAT(left_in(mount.backing().path()), ElementsAre("kept", "kept/f"));
    }
}

}  // namespace
}  // namespace ac::test
