#include <fmt/core.h>

#include "tests/tarx/fixture.h"

namespace ac::test {
namespace {

using testing::HasSubstr;

class Creating : public TarxTest {};
IN_EVERY_MODE(Creating, false);

TEST_P(Creating, OtherTarsReadEveryFormat) {
    dir.file("d/sub/caf\xc3\xa9", noise(70'000));
    dir.hard_link("d/hard", "d/sub/caf\xc3\xa9");
    dir.symlink("d/soft", "hard");
    dir.hole("d/holes", 100'000);
    dir.file("long/" + std::string(200, 'n'), "long");
    dir.file("read.py", R"(import sys, tarfile
for name in sys.argv[1:]:
    with tarfile.open(name) as archive: archive.extractall(name + '.python')
)");
    EXPECT_EQ(shell(R"(export LC_ALL=C.UTF-8; echo end >> d/holes
        "$@" -cf 1.tar -Hv7 d; "$@" -cjf 2.tar -Hustar d; "$@" -cSJf 3.tar -Holdgnu d long
        "$@" -cSzf 4.tar d long; "$@" -cSf 5.tar --xattrs --acls --pax-option=a=b d long
        "$@" -cf 6.tar --posix --sparse-version=0.0 d; "$@" -cf 7.tar --posix --sparse-version=0.1 d
        python3 -W ignore read.py ?.tar
        for archive in ?.tar; do
            mkdir $archive.gnu $archive.bsd
            tar -xf $archive -C $archive.gnu --warning=none; bsdtar -xf $archive -C $archive.bsd
        done
        for out in ?.tar.*; do
            diff -r --no-dereference d $out/d; test $out/d/hard -ef $out/d/sub/caf*
        done
        cat [345].tar.*/long/n* | wc -c)"),
              Result(0, "36\n"));
}

TEST_P(Creating, ManyFilesKeepTheirOrderWithFewDescriptors) {
    for (size_t file = 0; file < 700; file++) {
        dir.file(fmt::format("d/{}/{}", file / 7, file),
                 std::string(file / 30 == 9 ? 250'000 : file, 'x'));
    }
    make_deep_tree(dir, "d/deep", std::string(200, 'p'), 30, [](int) {});
    EXPECT_EQ(shell(R"(tar -cf gnu d
        for limit in 20 40 1024; do for threads in 1 4; do
            prlimit --nofile=$limit "$@" -cf ours --threads=$threads d; cmp gnu ours
        done; done)"),
              Result());
}

TEST_P(Creating, RemovesWhatItHasArchivedAndNothingElse) {
    EXPECT_EQ(shell(R"(mkdir -p a/d/e b/d; echo 1 > a/d/e/f; ln a/d/e/f a/d/g; ln -s ../../b a/d/l
        touch b/d/kept b/d/gone
        "$@" -czf out.tgz --remove-files --sort=name -C a d -C ../b --exclude=kept d 2> said || echo $?
        tar -tf out.tgz | xargs; find a b | xargs; grep -c 'd: Cannot rmdir' said)"),
              Result(0, "2\nd/ d/e/ d/e/f d/g d/l d/ d/gone\na b b/d b/d/kept\n1\n"));
}

TEST_P(Creating, VerifiesUnderAnyNamesAndOwners) {
    EXPECT_EQ(
        shell(R"(mkdir -p a/d b; echo 1 > a/d/f; ln a/d/f b/g; ln -s f a/d/l; truncate -s 1M b/s
        "$@" -cWSf a.tar --transform=s,^,x/, --owner=7 --mode=600 --mtime=@5 -C a d -C ../b .
        "$@" -cvWf a.tar --remove-files -C b g; ls b)"),
        Result(0, "g\nVerify g\ns\n"));
}

TEST_P(Creating, PreservesAccessTimes) {
    dir.file("d/sub/small", "x");
    dir.file("d/large", noise(300'000));
    dir.hard_link("d/link", "d/sub/small");
    for (const std::string method : {"replace", "system"}) {
        EXPECT_EQ(shell(R"(all='d d/sub d/sub/small d/large'; touch -ad @5 $all
            "$@" -cf a.tar --atime-preserve=)" +
                        method + " d; stat -c %X $all | xargs"),
                  Result(0, "5 5 5 5\n"));
    }
}

TEST_P(Creating, LeavesTheArchiveOutAndCountsWhatItWrote) {
    dir.file("f", noise(20'000));
    const Result result = call({"-cvf", "a.tar", "--totals", "--checkpoint=3", "--progress", "."});
    EXPECT_EQ(result.status, 0);
    EXPECT_EQ(result.out, "./\n./f\n");
    for (const char* text : {"./a.tar: file is the archive; not dumped", "Write checkpoint 3\n",
                             "Total bytes written: 30720 (30KiB, "}) {
        EXPECT_THAT(result.err, HasSubstr(text));
    }
}

}  // namespace
}  // namespace ac::test
