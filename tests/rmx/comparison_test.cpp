// rmx and GNU rm, each on its own copy of a tree.
#include <sys/mount.h>
#include <sys/stat.h>

#include "tests/rmx/fixture.h"
#include "tests/support/fuse_mount.h"
#include "tests/support/random_tree.h"

namespace ac::test {
namespace {

class RmxComparison : public RmxTest {
  protected:
    void SetUp() override { REQUIRE_REFERENCE("rm"); }

    // MAKE fills a directory, and gives the command to run there, without its first word.
    void compare(const std::function<Command(const TempDir&)>& make,
                 const Strings& own = {}) const {
        const auto outcome = [&](const Strings& program) {
            const TempDir tree(memory_directory());
            Command rm = make(tree);
            rm.argv = program + rm.argv;
            rm.directory = tree.path();
            rm.called_as = "any/rm";
            return std::tuple(run(rm), left_in(tree.path()), rm.argv);
        };
        const auto [expected, expected_left, gnu] = outcome({reference("rm")});
        const auto [got, got_left, ours] = outcome(command(own).argv);
        EXPECT_EQ(got, expected) << testing::PrintToString(ours);
        EXPECT_EQ(got_left, expected_left) << testing::PrintToString(ours);
    }
};
IN_EVERY_MODE(RmxComparison, false);

// Most of it is the user's, and some of that is write-protected.
void share_out(const TempDir& tree, const Strings& paths, Random& random) {
    give_to_nobody(tree.path());
    const size_t rarity = random.one_in(2) ? 12 : 1000;
    for (const std::string& path : paths) {
        const std::string whole = tree / path;
        if (std::filesystem::is_symlink(whole)) continue;
        if (random.one_in(rarity)) chmod(whole.c_str(), random.one_in(3) ? 0300 : 0555);
        if (random.one_in(2 * rarity)) std::ignore = lchown(whole.c_str(), 0, 0);
    }
}

Strings random_operands(const TempDir& tree, const Strings& paths, Random& random) {
    Strings operands;
    if (random.one_in(2)) {
        std::ranges::copy_if(paths, std::back_inserter(operands),
                             [](const std::string& path) { return path.find('/') == path.npos; });
    }
    for (size_t count = random.below(7); count > 0; count--) {
        std::string path = random.pick(paths);
        struct stat status{};
        const bool is_directory =
            lstat((tree / path).c_str(), &status) == 0 && S_ISDIR(status.st_mode);
        switch (random.below(12)) {
            case 0: path += "/"; break;
            case 1: path += "//"; break;
            case 2: path += is_directory ? "/.." : "/."; break;
            case 3: path = "./" + path; break;
            case 4: path += random.one_in(2) ? "/missing" : "-missing"; break;
            case 5:
                path += "/" + std::filesystem::path(random.pick(paths)).filename().string();
                break;
            case 6: path = operands.empty() ? "" : random.pick(operands); break;
            default: break;
        }
        operands.insert(operands.begin() + static_cast<long>(random.below(operands.size() + 1)),
                        path);
    }
    return operands;
}

TEST_P(RmxComparison, RandomTreesOptionsAndAnswers) {
    const Strings options = {"-r",
                             "-r",
                             "-R",
                             "-f",
                             "-d",
                             "-i",
                             "-I",
                             "-v",
                             "--interactive=never",
                             "--interactive=once",
                             "--one-file-system",
                             "--preserve-root=all",
                             "---presume-input-tty",
                             "---presume-input-tty"};
    const Strings answers = {"y\n", "y\n", "y\n", "yes\n", "Y\n",
                             "y\n", "y\n", "n\n", "\n",    " y\n"};
    for (unsigned round = 0; round < rounds(100) && !HasFailure(); round++) {
        SCOPED_TRACE(round);
        const auto make = [&](const TempDir& tree) {
            Random random(round);
            const Strings paths = make_random_tree(tree, random, round % 25 == 0 ? 700 : 30);
            share_out(tree, paths, random);
            Command rm = {.argv = {random.one_in(3) ? "-v" : "-rv"},
                          .unprivileged = !random.one_in(5)};
            if (random.one_in(4)) rm.argv = {"-r"};
            for (size_t count = random.below(4); count > 0; count--)
                rm.argv.push_back(random.pick(options));
            rm.argv = rm.argv + Strings{"--"} + random_operands(tree, paths, random);
            for (size_t count = random.below(100); count > 0; count--)
                rm.input += random.pick(answers);
            if (random.one_in(3)) rm.environment = {"LC_ALL=C.UTF-8"};
            return rm;
        };
        compare(make, {"--threads=" + std::to_string(1 + round % 4)});
    }
}

TEST_P(RmxComparison, BadCommandLines) {
    for (const Strings& arguments : std::vector<Strings>{{},
                                                         {"-f"},
                                                         {"-fi"},
                                                         {"-foo"},
                                                         {"-z", "-foo"},
                                                         {"--=x"},
                                                         {"--interactive=n", "f"},
                                                         {"--interactive=x", "-foo"},
                                                         {"--interactive=", "f"},
                                                         {"--no-preserve", "f"},
                                                         {"--no-preserve-root", "f"},
                                                         {"--preserve-root=al", "f"},
                                                         {"--p", "--v", "f"},
                                                         {"--d", "--f", "--o", "--r", "f"},
                                                         {"-", "--", "-foo"}}) {
        compare([&](const TempDir& tree) {
            for (const char* name : {"f", "-foo", "-"}) tree.file(name, "");
            return Command{.argv = arguments};
        });
    }
}

TEST_P(RmxComparison, DirectoriesThatCannotBeReadOrSearched) {
    for (const Strings& options : std::vector<Strings>{{"-d"},
                                                       {"-di"},
                                                       {"-ri"},
                                                       {"-rdi"},
                                                       {"-rf"},
                                                       {"-r", "---presume-input-tty"},
                                                       {"-d", "---presume-input-tty"}}) {
        compare([&](const TempDir& tree) {
            Command rm = {.argv = options + Strings{"-v"}, .unprivileged = true};
            for (const mode_t mode : {0, 0100, 0300, 0400, 0500, 0600}) {
                const std::string name = std::to_string(mode);
                tree.file("full" + name + "/f", "");
                tree.directory("full" + name + "/d");
                tree.directory("empty" + name);
                for (const std::string& one : {"full" + name, "empty" + name}) {
                    chmod((tree / one).c_str(), mode);
                    rm.argv.push_back(one);
                    rm.input += "y\ny\ny\ny\n";
                }
            }
            give_to_nobody(tree.path());
            return rm;
        });
    }
}

TEST_P(RmxComparison, ABigDirectoryKeepsItsOrder) {
    compare(
        [](const TempDir& tree) {
            for (int n = 0; n < (emulated() ? 1500 : 5000); n++) {
                tree.file("big/" + std::to_string(n) + (n % 100 == 0 ? "/f" : ""), "");
            }
            return Command{.argv = {"-rv", "big"}};
        },
        {"--threads=3"});
}

// The mounts are the command's own, and go with it.
TEST_P(RmxComparison, MountPoints) {
    REQUIRE_FUSE();
    for (const Strings& arguments :
         std::vector<Strings>{{"-rv", "t"},
                              {"-rv", "--one-file-system", "t"},
                              {"-riv", "--one-file-system", "t"},
                              {"-rv", "--preserve-root=all", "t/a/other", "t/b"},
                              {"-dv", "--preserve-root=all", "t/a/other"},
                              {"-rv", "t/locked", "t/locked/none"},
                              {"-rfv", "t/locked/none", "t/locked/f"}}) {
        compare([&](const TempDir& tree) {
            for (const char* name : {"t/a/other/hidden", "t/a/f", "t/b/f", "t/locked/f"})
                tree.file(name, "");
            const auto mount_some = [path = tree.path()] {
                const std::string locked = path + "/t/locked";
                enter_mount_namespace();
                mount("tmpfs", (path + "/t/a/other").c_str(), "tmpfs", 0, nullptr);
                mkdir((path + "/t/a/other/inside").c_str(), 0755);
                mount(locked.c_str(), locked.c_str(), nullptr, MS_BIND, nullptr);
                mount(nullptr, locked.c_str(), nullptr, MS_BIND | MS_REMOUNT | MS_RDONLY, nullptr);
            };
            std::string yes;
            for (int n = 0; n < 20; n++) yes += "y\n";
            return Command{.argv = arguments, .input = yes, .prepare = mount_some};
        });
    }
}

}  // namespace
}  // namespace ac::test
