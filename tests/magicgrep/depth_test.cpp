// Trees that are deeper than a path can be long.
#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>

#include "common/io/descriptors.h"
#include "tests/magicgrep/fixture.h"
#include "tests/support/sandbox.h"

namespace ac::test {
namespace {

class Depth : public MagicgrepTest {
  protected:
    // At each level, a FIFO, and scripts in it and in side directories. Returns their paths.
    std::multiset<std::string> comb(std::string path, const std::string& part, int levels) const {
        std::multiset<std::string> scripts;
        const std::string top = path;
        const auto furnish = [&](int level, const std::string& side) {
            EXPECT_EQ(mkdirat(level, side.c_str(), 0755), 0);
            for (const std::string& name : {side + "s", side + "/s"}) {
                const UniqueFd file(openat(level, name.c_str(), O_WRONLY | O_CREAT, 0644));
                EXPECT_EQ(write_all(file.get(), script), 0);
                scripts.insert(path + "/" + name);
            }
        };
        dir.directory(top);
        UniqueFd level(open((dir / top).c_str(), O_PATH));
        for (int n = 0; n < levels; n++) {
            // Whichever way a directory is listed, the walk comes back up for more.
            furnish(level.get(), "a");
            EXPECT_EQ(mkdirat(level.get(), part.c_str(), 0755), 0);
            furnish(level.get(), "z");
            EXPECT_EQ(mkfifoat(level.get(), "fifo", 0644), 0);
            level.reset(openat(level.get(), part.c_str(), O_PATH));
            path += "/" + part;
        }
        return scripts;
    }
};
IN_EVERY_MODE(Depth, true);

TEST_P(Depth, EveryFileIsFoundUnderItsWholePath) {
    std::multiset<std::string> expected = comb("long", std::string(200, 'd'), 50);
    expected.merge(comb("many", "d", 100));
    dir.file("plain", script);
    expected.insert({"plain", "plain"});
    const Strings arguments = shebang + Strings{"-0", "long/", "plain", "many", "-"};
    const Result alone = call(arguments + Strings{"--threads=1"}, "plain");
    EXPECT_EQ(alone.err, "");
    EXPECT_TRUE(nul_separated(alone.out) == expected);

    Command limited = command(arguments + Strings{"--threads=8", "--chunk=3"}, "plain");
    for (const rlim_t limit : {16, 40, 1024}) {
        limited.prepare = [&] { set_limit(RLIMIT_NOFILE, limit); };
        const Result result = run(limited);
        EXPECT_TRUE(result == alone) << limit << ": " << result.err.substr(0, 300);
    }
}

TEST_P(Depth, OpensGrowNoFasterThanTheDepth) {
    const auto opens = [&](int levels) {
        const std::string top = "top" + std::to_string(levels);
        const size_t files = comb(top, std::string(255, 'd'), levels).size();
        Command traced = command(shebang + Strings{"-c", "--threads=1", top});
        traced.argv = Strings{"strace", "-fqq", "-etrace=openat", "-olog"} + traced.argv;
        traced.environment.emplace_back("ASAN_OPTIONS=detect_leaks=0");
        traced.prepare = [] { set_limit(RLIMIT_NOFILE, 16); };
        EXPECT_EQ(run(traced), (Result{0, std::to_string(files) + "\n", ""}));
        return std::ranges::count(read_file(dir / "log"), '\n');
    };
    EXPECT_LT(opens(160), 5 * opens(40));
}

// On the way back up, each climb must start from the last, and not from the bottom.
TEST_P(Depth, NorDoTheirPaths) {
    const auto climbed = [&](int levels) {
        const std::string top = "top" + std::to_string(levels);
        // The only file is at the bottom, and every level has more directories.
        std::string path = top;
        for (int level = 0; level < levels; level++, path += "/d") {
            for (const char* name : {"/a", "/d", "/z"}) dir.directory(path + name);
        }
        dir.file(path + "/f", script);
        Command traced = command(shebang + Strings{"-c", "--threads=1", top});
        traced.argv = Strings{"strace", "-fqq", "-etrace=openat", "-olog"} + traced.argv;
        traced.environment.emplace_back("ASAN_OPTIONS=detect_leaks=0");
        EXPECT_EQ(run(traced).status, 0);
        return std::ranges::count(read_file(dir / "log"), '.');
    };
    EXPECT_LT(climbed(600), 1000 + 6 * climbed(200));
}

}  // namespace
}  // namespace ac::test
