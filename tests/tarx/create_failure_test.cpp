// Files that change while they are archived, and archives that cannot be written.
#include "tests/support/fuse_mount.h"
#include "tests/tarx/fixture.h"

namespace ac::test {
namespace {

using testing::HasSubstr;

class CreateFailure : public TarxTest {
  protected:
    // Archives d, and runs CHANGE while tarx is in the middle of d/log. Prints the exit status, and
    // what GNU tar finds in the last member.
    Result change_midway(const std::string& change, const std::string& options = "") const {
        dir.file("d/a", "first");
        dir.file("d/log", std::string(3'000'000, 'x'));
        dir.file("d/next", std::string(300'000, 'x'));
        dir.file("d/z", "witness");
        return shell(R"({ "$@" -c --sort=name )" + options +
                     R"( d && echo 0 >status || echo $? >status; } |
            { dd bs=4096 count=1 iflag=fullblock status=none; )" +
                     change + R"(; cat; } > a.tar
            cat status; tar -xOf a.tar d/z)");
    }
};
IN_EVERY_MODE(CreateFailure, false);

TEST_P(CreateFailure, AFileThatChangesShiftsNoLaterHeader) {
    const auto expect = [&](const std::string& change, const std::string& message) {
        const Result result = change_midway(change);
        EXPECT_EQ(result.out, "1\nwitness") << result;
        EXPECT_THAT(result.err, HasSubstr(message));
    };
    expect("echo more >> d/log", "d/log: file changed as we read it");
    expect("truncate -s 2000000 d/log", "d/log: File shrank by 1000000 bytes; padding with zeros");
    expect("rm d/next", "d/next: File removed before we read it");
    expect("touch d/new", "d: file changed as we read it");
    expect("rm d/next; mkfifo d/next", "d/next: File removed before we read it");
}

TEST_P(CreateFailure, AFileThatHasChangedIsNotRemoved) {
    const Result result = change_midway("echo more | tee -a d/a >> d/log", "--remove-files");
    EXPECT_EQ(result.out, "2\nwitness");
    EXPECT_THAT(result.err, HasSubstr("d/a: changed since it was read; not removed"));
    EXPECT_EQ(shell("ls d").out, "a\nlog\n");
}

TEST_P(CreateFailure, ADifferenceThatVerifyingFindsKeepsEveryFile) {
    dir.file("first", "old");
    dir.file("other", "x");
    dir.file("large", std::string(600'000, 'x'));
    // Nobody reads these messages meanwhile, so tarx waits inside the large file.
    const Result result = shell(R"sh(touch -r first time
        "$@" -cWf a.tar --remove-files -b1 --checkpoint=1 --checkpoint-action=echo=$(printf %01000d 0) \
            first other large 2>&1 | { read -r _; printf new > first; touch -r time first; grep -v 000; }
        ls first other large)sh");
    EXPECT_THAT(result.out, HasSubstr("first: Contents differ\n"));
    EXPECT_THAT(result.out, HasSubstr("so none is removed\nfirst\nlarge\nother\n"));
}

TEST_P(CreateFailure, ALinkThatTheFormatCutsIsNotRemoved) {
    dir.symlink("link", std::string(101, 'x'));
    EXPECT_EQ(call({"-cf", "a.tar", "-Hustar", "--remove-files", "link"}).status, 2);
    EXPECT_EQ(shell("test -L link"), Result());
}

TEST_P(CreateFailure, AFailedWriteIsFatalAndNothingIsRemoved) {
    dir.file("small", "x");
    dir.file("large", noise(1'500'000));
    for (const std::string option : {"-v", "-z", "--zstd"}) {
        const Result full = call({"-cf", "/dev/full", option, "--remove-files", "small"});
        EXPECT_EQ(full.status, 2);
        EXPECT_THAT(full.err, HasSubstr("/dev/full: Cannot write: No space left on device"));
        const Result limited = shell(R"(trap '' XFSZ
            prlimit --fsize=500000 "$@" -cf a --remove-files small large )" +
                                     option);
        EXPECT_EQ(limited.status, 2);
        EXPECT_THAT(limited.err, HasSubstr("a: Cannot write: File too large"));
    }
    EXPECT_EQ(shell("test -f small; test -f large"), Result());
}

TEST_P(CreateFailure, BadArgumentsLeaveAnOldArchiveAlone) {
    dir.file("a.tar", "old");
    for (const Strings& arguments : std::vector<Strings>{{},
                                                         {"--mtime=never", "."},
                                                         {"--clamp-mtime", "."},
                                                         {"-T", "absent"},
                                                         {"-SHv7", "."},
                                                         {"--owner=a:b", "."},
                                                         {"--xattrs", "-Hgnu", "."},
                                                         {"--pax-option=delete=*", "."},
                                                         {"-Wz", "."}}) {
        EXPECT_EQ(call(Strings{"-cf", "a.tar"} + arguments).status, 2);
        EXPECT_EQ(read_file(dir / "a.tar"), "old");
    }
}

TEST_P(CreateFailure, ALoopOfLinksEnds) {
    dir.symlink("d/loop", ".");
    const Result result = call({"-chvf", "a.tar", "d"});
    EXPECT_EQ(result.status, 2);
    EXPECT_EQ(result.out, "d/\n");
    EXPECT_THAT(result.err, HasSubstr("d/loop: Cannot stat: Too many levels of symbolic links"));
}

TEST_P(CreateFailure, FilesThatOnlyShareAnInodeNumberKeepTheirData) {
    REQUIRE_FUSE();
    dir.directory("m");
    const FuseMount mount(dir / "m", {.inodes = Inodes::all_the_same});
    for (const char* name : {"a", "bc"}) mount.backing().file(name, name);
    EXPECT_EQ(shell(R"("$@" -c m/a m/bc | tar -xO)"), Result(0, "abc"));
}

TEST_P(CreateFailure, OnAnAwkwardFileSystem) {
    REQUIRE_FUSE();
    dir.directory("d/m");
    const FuseMount mount(dir / "d/m", {.no_types = true, .close_error = EDQUOT, .failing = "bad"});
    for (const char* name : {"bad", "good", "sub/file"}) mount.backing().file(name, name);
    EXPECT_EQ(shell(R"(for option in --sort=name --one-file-system; do
            "$@" -c $option d > ours 2> said || echo $?; tar -c $option d 2> /dev/null | cmp - ours
        done)"),
              Result(0, "2\n"));
    dir.file("kept", "x");
    EXPECT_EQ(call({"-cf", "d/m/a.tar", "--remove-files", "kept"}).status, 2);
    EXPECT_EQ(read_file(dir / "kept"), "x");
}

}  // namespace
}  // namespace ac::test
