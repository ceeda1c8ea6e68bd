// The fused calls look names up in the dentry cache, and find what the kernel's own walk finds.
#include <sched.h>
#include <sys/fanotify.h>
#include <sys/mount.h>

#include <thread>

#include "tests/kernel/fused_fixture.h"
#include "tests/kernel/holds.h"

namespace ac::test {
namespace {

TEST_P(EitherOpen, PathsOfSeveralNames) {
    dir.file("a/b/c/file", "deep");
    dir.symlink("a/link", "b");
    inside([&] {
        for (const int dirfd : {AT_FDCWD, request.dirfd}) {
            request.open_dirfd = dirfd;
            for (const char* path : {"a/b/c/file", "./a/./b/c/./file"}) {
                EXPECT_EQ(both_ways(path), (Seen{.held = true}));
            }
            for (const char* path : {"a//b/c/file", "a/link/c/file", "a/link/../b/c/file"}) {
                EXPECT_EQ(both_ways(path).read, 0);
                EXPECT_STREQ(inspect(path, true).bytes, "deep");
            }
            for (const char* path : {"a/b/c/file/", "a/b/c/file/.", "file/file"}) {
                EXPECT_EQ(both_ways(path), (Seen{ENOTDIR, ENOTDIR}));
            }
            EXPECT_EQ(both_ways("a/absent/file"), (Seen{ENOENT, ENOENT}));
        }
        ASSERT_EQ(rename("a/b", "a/moved"), 0);
        EXPECT_EQ(both_ways("a/b/c/file"), (Seen{ENOENT, ENOENT}));
        EXPECT_EQ(both_ways("a/moved/c/file"), (Seen{.held = true}));
        ASSERT_EQ(unlink("a/moved/c/file"), 0);
        EXPECT_EQ(both_ways("a/moved/c/file"), (Seen{ENOENT, ENOENT}));
    });
}

TEST_P(EitherOpen, EachDirectoryOnTheWayNeedsTheSearchPermission) {
    dir.file("a/b/file", "deep");
    for (const char* shut : {".", "a", "a/b"}) {
        SCOPED_TRACE(shut);
        ASSERT_EQ(chmod((dir / shut).c_str(), 0744), 0);
        inside([&] {
            drop_privileges();
            for (const char* path : {"a/b/file", "a/b/absent", "./a/b/."}) {
                EXPECT_EQ(both_ways(path), (Seen{EACCES, EACCES}));
            }
            EXPECT_EQ(both_ways("/proc/version").stat, 0);
        });
        ASSERT_EQ(chmod((dir / shut).c_str(), 0755), 0);
    }
}

TEST_P(EitherOpen, AMountHidesTheCachedNamesBelowIt) {
    inside([&] {
        ASSERT_EQ(unshare(CLONE_NEWNS), 0);
        request.dirfd = open(".", O_RDONLY);
        EXPECT_EQ(both_ways("below/file"), (Seen{.held = true}));
        ASSERT_EQ(mount("none", "below", "tmpfs", 0, nullptr), 0);
        EXPECT_EQ(both_ways("below/file"), (Seen{ENOENT, ENOENT}));
    });
}

TEST_F(Fused, ADirectoryWithALastSlashNeedsNoSearchPermission) {
    chmod((dir / "below").c_str(), 0744);
    inside([&] {
        drop_privileges();
        for (const char* path : {"below/", "below//"}) {
            EXPECT_EQ(both_ways(path), (Seen{.read = EISDIR}));
        }
    });
}

// A run keeps the directories of its last path.
TEST_F(Fused, ADirectoryThatChangesInMidRunIsLookedUpAgain) {
    const auto search = [](const std::string& mode, const std::string& change) {
        const TempDir place;
        chmod(place.path().c_str(), 0755);
        for (const char* name : {"a/b/first", "a/b/gate", "a/b/last"}) place.file(name, "#!");
        place.file("x/b/last", "other");
        Gate gate(place / "a/b/gate", FAN_OPEN_PERM);
        const auto shell = [&](const std::string& script) {
            return run({.argv = {"sh", "-c", script}, .directory = place.path()});
        };
        std::thread changer([&] {
            EXPECT_TRUE(gate.await_arrival());
            EXPECT_EQ(shell(change), Result{});
            gate.open();
        });
        const Result result =
            run({.argv = {tool("magicgrep"), "--mode=" + mode, "--threads=1", "--magic=#!"},
                 .input = "a/b/first\na/b/gate\na/b/last\n",
                 .directory = place.path(),
                 .unprivileged = true});
        changer.join();
        shell("umount -q a/b a");
        return result;
    };
    EXPECT_EQ(search("anycall", ":").out, "a/b/first\na/b/gate\na/b/last\n");
    for (const char* change :
         {"mv a/b a/bb", "mv a/b x/b", "mv a y && mv x a", "rm -r a/b && mv x/b a", "chmod 700 .",
          "chmod 700 a", "chmod 700 a/b", "mount --bind x a", "mount --bind x/b a/b"}) {
        SCOPED_TRACE(change);
        const Result result = search("anycall", change);
        EXPECT_EQ(result.out, "a/b/first\na/b/gate\n");
        EXPECT_EQ(result, search("sys", change));
    }
}

TEST_F(Fused, PathsThatShareAPartOfANameOrAreDeep) {
    std::string deep;
    Strings paths = {"a/f", "ab/f", "a/f", "a/a/f", "./a/./a/f", "a/ab/f", "f", "ab/a/f"};
    for (int level = 0; level < 20; level++) paths.push_back((deep += "d/") + "f");
    std::string list;
    for (const std::string& path : paths) {
        dir.file(path, "#!");
        list += path + "\n";
    }
    const Result result = run({.argv = {tool("magicgrep"), "--mode=anycall", "--magic=#!"},
                               .input = list + "a/f\nabc/f\naa/f\nf/f\n",
                               .directory = dir.path()});
    EXPECT_EQ(result.out, list + "a/f\n");
    EXPECT_EQ(std::ranges::count(result.err, '\n'), 3) << result.err;
}

}  // namespace
}  // namespace ac::test
