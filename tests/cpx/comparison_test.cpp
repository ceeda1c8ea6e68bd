// cpx and GNU cp, each on its own copy of a tree.
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include <sstream>

#include "tests/cpx/fixture.h"
#include "tests/support/fuse_mount.h"

namespace ac::test {
namespace {

bool loses_its_way(const std::string& messages) {
    return testing::Value(messages, testing::ContainsRegex("permissions for [^:]*: No such file"));
}

class CpxComparison : public CpxTest {
  protected:
    void SetUp() override { REQUIRE_REFERENCE("cp"); }

    // MAKE fills a directory, and gives the command to run there, without its first word. On a
    // tmpfs both trees have their inodes in the same order.
    void compare(const std::function<Command(const std::string&)>& make, const Strings& own = {},
                 const std::string& gnu = reference("cp")) const {
        const auto outcome = [&](const Strings& program) {
            const TempDir tree(memory_directory());
            // Links that lead up stay in the tree.
            tree.directory("1/2/3", 0777);
            Command cp = make(tree / "1/2/3");
            cp.argv = program + cp.argv;
            cp.directory = tree / "1/2/3";
            cp.called_as = "cp";
            const Result result = run(cp);
            return std::tuple(result, manifest(tree.path()), cp);
        };
        const auto [got, got_tree, ours] = outcome(command(own).argv);
        // Through a link, GNU cp goes on into its own copy until the path is too long.
        const bool follows = std::ranges::any_of(
            ours.argv, [](const std::string& word) { return word == "-L" || word == "-l"; });
        if (follows && got.err.find("into itself") != std::string::npos) return;
        const auto [expected, expected_tree, theirs] = outcome({gnu});
        // GNU cp goes by paths, and loses its way if it replaces a link that they pass through.
        if (expected.err != got.err && loses_its_way(expected.err)) return;
        const std::string what =
            testing::PrintToString(ours.argv) + (ours.unprivileged ? " as nobody" : "");
        if (gnu == reference("cp")) {
            EXPECT_EQ(got, expected) << what;
        } else {
            // Another release has other words.
            EXPECT_EQ(got.status, expected.status) << what;
            EXPECT_EQ(std::ranges::count(got.err, '\n'), std::ranges::count(expected.err, '\n'))
                << what << got << expected;
        }
        EXPECT_TRUE(got_tree == expected_tree) << what << "\n"
                                               << difference(expected_tree, got_tree);
    }
};
IN_EVERY_MODE(CpxComparison, false);

Strings random_operands(const Strings& sources, const Strings& dests, Random& random) {
    const auto spelled = [&](std::string path) {
        const Strings endings = {"/", "//", "/.", "/missing"};
        if (random.one_in(8)) path += random.pick(endings);
        return random.one_in(12) ? "./" + path : path;
    };
    const auto source = [&] { return spelled("s/" + random.pick(sources)); };
    const auto dest = [&] { return spelled("t/" + random.pick(dests)); };
    switch (random.below(14)) {
        case 0: return {"s", "new"};
        case 1: return {"s/.", "t"};
        case 2: return {"-T", "s", "t"};
        case 3: return {"s/.", "t/.", "u"};
        case 4: return {source(), source()};
        case 5: return {"-T", source(), source()};
        case 6: return {source(), dest()};
        case 7: return {"-T", source(), dest()};
        case 8: return {"--parents", source(), source(), dest(), random.one_in(2) ? "u" : "t"};
        case 9: return {"-t", ".", source(), dest(), source()};
        case 10: return {"s", dest() + "/" + random.pick(dests)};
        case 11: return {source() + "/a", "s/a", "s/.", dest()};
        default: return {source(), source(), dest(), source(), random.one_in(2) ? "u" : "t/"};
    }
}

Command random_command(Random& random) {
    Command cp = {.argv = random_cp_options(random), .unprivileged = random.one_in(2)};
    for (size_t count = random.below(20); count > 0; count--) {
        cp.input += random.one_in(4) ? "n\n" : "y\n";
    }
    if (random.one_in(10)) cp.environment = {"POSIXLY_CORRECT=1", "LC_ALL=C.UTF-8"};
    const std::array<mode_t, 5> masks = {022, 022, 0, 077, 0227};
    cp.prepare = [mask = random.pick(masks)] { umask(mask); };
    return cp;
}

TEST_P(CpxComparison, RandomTreesDestinationsAndOptions) {
    for (unsigned round = 0; round < rounds(150); round++) {
        SCOPED_TRACE(round);
        const auto make = [&](const std::string& root) {
            Random random(round);
            const size_t size = round % 50 == 0 ? 600 : 12;
            const Strings sources = make_colliding_tree(root + "/s", random, {size});
            const Strings dests = make_colliding_tree(root + "/t", random, {});
            make_colliding_tree(root + "/u", random, {0});
            Command cp = random_command(random);
            cp.argv = cp.argv + (size > 100 ? Strings{"-r", "s", "new"}
                                            : random_operands(sources, dests, random));
            return cp;
        };
        compare(make, {"--threads=" + std::to_string(1 + round % 4)});
    }
}

// The reference is built without extended attributes and ACLs, and the system's cp has both.
TEST_P(CpxComparison, AttributesAclsAndContexts) {
    const std::vector<Strings> options = {{"-a"},
                                          {"-a"},
                                          {"-rp"},
                                          {"-r"},
                                          {"-r", "--preserve=all"},
                                          {"-r", "--preserve=xattr"},
                                          {"-r", "--preserve=mode"},
                                          {"-a", "--no-preserve=xattr"},
                                          {"-a", "--no-preserve=mode"}};
    for (unsigned round = 0; round < rounds(40); round++) {
        SCOPED_TRACE(round);
        const auto make = [&](const std::string& root) {
            Random random(round);
            make_colliding_tree(root + "/s", random, {20, true});
            const Strings dests = make_colliding_tree(root + "/t", random, {6, true});
            const Strings& chosen = random.pick(options);
            const std::vector<Strings> operands = {
                {"s", "new"}, {"s/.", "t"}, {"s", "t/" + random.pick(dests) + "/new"}};
            return Command{.argv = chosen + random.pick(operands),
                           .unprivileged = random.one_in(3)};
        };
        compare(make, {}, "/bin/cp");
    }
}

TEST_P(CpxComparison, BadCommandLinesAndOddOperands) {
    for (const char* line : {"",
                             "f",
                             "-t d",
                             "--=x",
                             "--p f g",
                             "-z",
                             "-ls f g",
                             "-bn f g",
                             "-b --update=none f g",
                             "--update=x f g",
                             "--update=n f g",
                             "--backup=x f g",
                             "--backup= -v f g",
                             "--sparse=a f g",
                             "--reflink=x f g",
                             "--preserve=mode, f g",
                             "--preserve= f g",
                             "--no-preserve=q f g",
                             "--reflink --sparse=never f g",
                             "-T -t d f",
                             "-T f g d",
                             "-t d -t d f",
                             "-t f g",
                             "f g none",
                             "f g g",
                             "--parents f g",
                             "-Z f g",
                             "--context=x f g",
                             "--preserve=context f g",
                             "-a --no-preserve=context -v f g",
                             "f none/",
                             "f g/",
                             "-fbv f f",
                             "-fv --backup=t f f",
                             "-S x/y -v f g",
                             "--suffix= -v f g",
                             "-rv d d",
                             "-rv d/. d",
                             "-rv d/e/.. d/e",
                             "-rv . d",
                             "-rv d d d/e",
                             "-v f ./f d",
                             "-av --path d//e/./h d/",
                             "--debug -n f g",
                             "--debug --reflink=never f g",
                             "--debug --sparse=always f g",
                             "--debug --reflink f new",
                             "-v /dev/null f",
                             "f /dev/full",
                             "/proc/version new",
                             "/proc/self/mem new",
                             "-r /proc/sys/fs/inotify new",
                             "/sys/kernel/fscaps new",
                             "-sv /dev/null d"}) {
        compare([&](const std::string& root) {
            EXPECT_EQ(run({.argv = {"sh", "-c", "mkdir -p d/e; echo 1 >f; echo 2 >g; : >d/e/h"},
                           .directory = root}),
                      Result{});
            std::istringstream words(line);
            return Command{.argv = Strings(std::istream_iterator<std::string>(words), {})};
        });
    }
}

// The mounts are the command's own, and go with it.
TEST_P(CpxComparison, MountPoints) {
    REQUIRE_FUSE();
    for (const std::string options : {"-rv", "-rvx", "-av", "-rlv"}) {
        compare([&](const std::string& root) {
            EXPECT_EQ(run({.argv = {"sh", "-c", "mkdir -p s/a s/m s/z; touch s/a/f s/null s/z/f"},
                           .directory = root}),
                      Result{});
            const auto mount_some = [root] {
                enter_mount_namespace();
                mount("tmpfs", (root + "/s/m").c_str(), "tmpfs", 0, nullptr);
                mkdir((root + "/s/m/inside").c_str(), 0755);
                mount((root + "/s/a/f").c_str(), (root + "/s/z/f").c_str(), "", MS_BIND, nullptr);
                mknod((root + "/s/m/null").c_str(), S_IFCHR | 0644, makedev(1, 3));
                mount((root + "/s/m/null").c_str(), (root + "/s/null").c_str(), "", MS_BIND,
                      nullptr);
            };
            return Command{.argv = {options, "s", "new"}, .prepare = mount_some};
        });
    }
}

}  // namespace
}  // namespace ac::test
