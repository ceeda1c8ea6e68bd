// A run that a signal ends leaves what GNU tar's would.
#include <fmt/core.h>
#include <sys/stat.h>

#include <csignal>
#include <filesystem>
#include <thread>

#include "tests/support/terminal.h"
#include "tests/tarx/fixture.h"

namespace ac::test {
namespace {

class Interrupted : public TarxTest {
  protected:
    static std::string name_of(int one) { return fmt::format("top/{:04}/", one); }

    static TarBuilder small_directories(int count) {
        TarBuilder archive;
        archive.directory("top/");
        for (int one = 0; one < count; one++) {
            archive.directory(name_of(one), 0555).file(name_of(one) + "f", "x");
        }
        return archive;
    }

    // Those of small_directories that are there, but lack their mode, their time or their file.
    Strings unfinished() const {
        Strings names;
        for (const auto& entry : std::filesystem::directory_iterator(dir / "top")) {
            struct stat status{};
            stat(entry.path().c_str(), &status);
            if ((status.st_mode & ALLPERMS) != 0555 || status.st_mtime != TarEntry().time ||
                read_file(entry.path() / "f") != "x") {
                names.push_back(entry.path().filename());
            }
        }
        return names;
    }

    static void await(const std::function<bool()>& condition) {
        for (int tries = 0; tries < 100'000 && !condition(); tries++) {
            std::this_thread::sleep_for(std::chrono::microseconds(500));
        }
    }
};
IN_EVERY_MODE(Interrupted, false);

TEST_P(Interrupted, WhileItWaitsOnlyTheCurrentPathIsUnfinished) {
    for (const Strings& options : {Strings{}, Strings{"-I", "./pass"}}) {
        for (const int signal : {SIGKILL, SIGINT}) {
            dir.file("pass", "#!/bin/sh\nexec cat\n", 0755);
            Dialogue tarx(command(Strings{"-xv", "--threads=3"} + options));
            tarx.send(small_directories(20).bytes());
            ASSERT_THAT(tarx.receive(5 + 20 * 21), testing::EndsWith("top/0019/f\n"));
            kill(tarx.pid(), signal);
            EXPECT_EQ(tarx.wait(), 128 + signal);
            EXPECT_EQ(unfinished(), Strings{"0019"});
            EXPECT_EQ(shell("stat -c %a top; chmod -R u+w top; rm -r top"), Result(0, "700\n"));
        }
    }
}

// The listing is more than its pipe holds, so the run cannot end before the signal comes.
TEST_P(Interrupted, AtWorkItCompletesWhatItHasBegun) {
    TarBuilder archive = small_directories(emulated() ? 1500 : 3000);
    dir.file("a.tar", archive.finish());
    for (const int signal : {SIGTERM, SIGPIPE}) {
        Dialogue tarx(command({"-xvvf", "a.tar", "--threads=3"}));
        await([&] { return std::filesystem::exists(dir / name_of(300)); });
        if (signal == SIGPIPE) {
            tarx.stop_listening();
            EXPECT_EQ(tarx.wait(), 128 + signal);
        } else {
            kill(tarx.pid(), signal);
            EXPECT_EQ(tarx.end().status, 128 + signal);
        }
        EXPECT_LE(unfinished().size(), 1);
        EXPECT_EQ(shell("chmod -R u+w top; rm -r top"), Result());
    }
}

TEST_P(Interrupted, AListingThatNobodyReadsDoesNotKeepItAlive) {
    dir.file("a.tar", small_directories(1500).finish());
    Dialogue tarx(command({"-xvvf", "a.tar"}));
    ASSERT_EQ(tarx.receive(1), "d");
    kill(tarx.pid(), SIGINT);
    EXPECT_EQ(tarx.wait(), 128 + SIGINT);
}

TEST_P(Interrupted, AnIgnoredSignalStaysIgnored) {
    Command ours = command({"-xv"});
    ours.prepare = [] { signal(SIGHUP, SIG_IGN); };
    Dialogue tarx(ours);
    tarx.send(TarBuilder().file("a").bytes());
    ASSERT_EQ(tarx.receive(2), "a\n");
    kill(tarx.pid(), SIGHUP);
    tarx.send(TarBuilder().file("b").finish());
    EXPECT_EQ(tarx.end(), Result(0, "b\n"));
}

TEST_P(Interrupted, AHugeMemberOnTmpfsIsAPrefixOfItself) {
    ASSERT_EQ(
        shell(R"sh(yes "$(seq 1000)" | head -c 100M > huge; tar -cf a.tar huge; mkdir out)sh"),
        Result());
    Dialogue tarx(command({"-xf", "a.tar", "-C", "out", "--threads=2"}));
    await([&] {
        struct stat status{};
        return stat((dir / "out/huge").c_str(), &status) == 0 && status.st_size > 20'000'000;
    });
    kill(tarx.pid(), SIGKILL);
    tarx.wait();
    EXPECT_EQ(shell("cmp -n $(stat -c %s out/huge) huge out/huge"), Result());
}

}  // namespace
}  // namespace ac::test
