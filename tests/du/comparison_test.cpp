// du-ac beside GNU du: output, diagnostics and status, byte for byte.
#include <filesystem>

#include "tests/du/fixture.h"
#include "tests/support/random_tree.h"
#include "tests/support/sandbox.h"

namespace ac::test {
namespace {

using namespace std::string_literals;

class Comparison : public DuTest {};
IN_EVERY_MODE(Comparison, false);

const Strings& option_choices() {
    static const Strings choices = {"-a",
                                    "-a",
                                    "-s",
                                    "-c",
                                    "-c",
                                    "-l",
                                    "-L",
                                    "-D",
                                    "-H",
                                    "-P",
                                    "-S",
                                    "-x",
                                    "-0",
                                    "-A",
                                    "-b",
                                    "-h",
                                    "--si",
                                    "-k",
                                    "-m",
                                    "-B512",
                                    "-BKB",
                                    "--block-size='1",
                                    "-B1M",
                                    "--inodes",
                                    "-d0",
                                    "-d1",
                                    "--max=3",
                                    "-t8K",
                                    "-t-20000",
                                    "--th=3",
                                    "--time",
                                    "--time=atime",
                                    "--time=status",
                                    "--time-style=full-iso",
                                    "--time-style=+%s %N",
                                    "--exclude=*.o",
                                    "--exclude=.hid*",
                                    "--exclude=*/a[0-9]*",
                                    "--exclude=*1",
                                    "--apparent",
                                    "--deref"};
    return choices;
}

const Strings& environment_choices() {
    static const Strings choices = {
        "LC_ALL=C.UTF-8",   "LC_ALL=en_US.UTF-8", "LC_ALL=de_DE.UTF-8", "POSIXLY_CORRECT=1",
        "DU_BLOCK_SIZE=si", "BLOCK_SIZE=KiB",     "BLOCKSIZE=7",        "TIME_STYLE=posix-iso",
        "TZ=XST5XDT",       "TIME_STYLE=+%F\n%T"};
    return choices;
}

Command random_use(Command command, Random& random, const Strings& paths) {
    for (size_t n = random.below(5); n > 0; n--)
        command.argv.push_back(random.pick(option_choices()));
    for (size_t n = random.below(3); n > 0; n--) {
        command.environment.push_back(random.pick(environment_choices()));
    }
    const Strings endings = {"", "", "", "", "/", "//", "/.", "x"};
    Strings operands;
    for (size_t n = random.one_in(2) ? 0 : random.below(6); n > 0; n--) {
        // The earliest paths are the likeliest to be directories with much in them.
        const std::string& path = paths[random.below(random.one_in(2) ? 12 : paths.size())];
        operands.push_back(random.one_in(6) ? "." : path + random.pick(endings));
    }
    if (random.one_in(6)) {
        command.argv.emplace_back("--files0-from=-");
        for (const std::string& operand : operands) command.input += operand + '\0';
    } else {
        command.argv = command.argv + Strings{"--"} + operands;
    }
    command.unprivileged = random.one_in(2);
    if (random.one_in(4)) command.prepare = [] { set_limit(RLIMIT_NOFILE, 20); };
    return command;
}

TEST_P(Comparison, RandomTreesAndOptions) {
    REQUIRE_REFERENCE("du");
    for (unsigned seed = 0; seed < rounds(6); seed++) {
        const TempDir tree(seed % 6 == 0 ? std::filesystem::temp_directory_path().string()
                                         : memory_directory());
        Random random(seed);
        const Strings paths = make_random_tree(tree, random, seed % 3 == 2 ? 3000 : 400);
        Command base = command({});
        base.directory = tree.path();
        for (int use = 0; use < 30; use++) {
            const std::string threads = "--threads=" + std::to_string(random.below(5) + 1);
            Command one = random_use(base, random, paths);
            // Without a record of what was seen, every path through the links is walked.
            const auto has = [&](const char* word) {
                return std::ranges::count(one.argv, word) > 0;
            };
            if (has("-l") && has("-L") && paths.size() > 400) continue;
            ASSERT_TRUE(same_as_gnu(one, {threads})) << "seed " << seed;
        }
    }
}

TEST_P(Comparison, BadCommandLines) {
    REQUIRE_REFERENCE("du");
    sized("d/f", 5000);
    dir.file("list", "d\0\0-\0d/f"s);
    const std::vector<Strings> uses = {{"--=x"},
                                       {"--t"},
                                       {"--s"},
                                       {"--m=1"},
                                       {"--thr"},
                                       {"--p"},
                                       {"--to"},
                                       {"--j"},
                                       {"-z", "--all=1", "-dx", "-Xnone", "-B"},
                                       {"-as"},
                                       {"-s", "-d1"},
                                       {"-s", "-d0"},
                                       {"-as", "-d0"},
                                       {"-d-1"},
                                       {"-s", "-d-1"},
                                       {"-B0"},
                                       {"--bl=1x"},
                                       {"-B99999999999999999999"},
                                       {"-t-0"},
                                       {"--threshold=1Q"},
                                       {"-tx"},
                                       {"--time=mtime"},
                                       {"--time="},
                                       {"--time", "--time-style=x"},
                                       {"--time-style=x"},
                                       {"-b", "--inodes"},
                                       {"--inodes", "-h", "-t2"},
                                       {"-X", "d"},
                                       {""},
                                       {"d", "", "-c"},
                                       {"-c", "--time", "none"},
                                       {"--files0-from=list", "d"},
                                       {"--files0-from=none"},
                                       {"--files0-from=d", "-c"},
                                       {"--files0-from=list", "-c"},
                                       {"--files0-from=/dev/null", "-c"},
                                       {std::string(300, 'n')},
                                       {std::string(5000, 'n'), "d"},
                                       {"-s", "///dev//null", "d///"}};
    for (const Strings& arguments : uses) EXPECT_TRUE(same_as_gnu(command(arguments)));
}

}  // namespace
}  // namespace ac::test
