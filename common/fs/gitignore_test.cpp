// The reference is git itself.
#include "common/fs/gitignore.h"

#include <gmock/gmock.h>

#include <set>
#include <sstream>

#include "common/fs/walk.h"
#include "tests/support/every_mode.h"
#include "tests/support/random_tree.h"

namespace ac::fs {
namespace {

using testing::ContainerEq;
using testing::ElementsAre;
using Paths = std::set<std::string>;

class GitignoreTest : public testing::Test {
  protected:
    GitignoreTest() {
        setenv("HOME", home.path().c_str(), 1);
        setenv("GIT_CONFIG_NOSYSTEM", "1", 1);
        for (const char* name : {"XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL"}) unsetenv(name);
    }

    std::string shell(const std::string& script, const std::string& where = "") const {
        const test::Result result =
            test::run({.argv = {"sh", "-ec", script},
                       .directory = *tree / where,
                       .environment = {"HOME=" + home.path(), "GIT_CONFIG_NOSYSTEM=1",
                                       "GIT_LITERAL_PATHSPECS=1"}});
        EXPECT_EQ(result.status, 0) << script << result;
        return result.out;
    }

    Paths by_git(const std::string& where = "") const {
        std::istringstream listed(shell("git ls-files -zco --exclude-standard", where));
        Paths paths;
        for (std::string path; std::getline(listed, path, '\0');) paths.insert(path);
        return paths;
    }

    Paths by_walk(const std::string& where = "", ReadAhead ahead = ReadAhead::full) const {
        Engine engine({.mode = Mode::burst}, {&walk_backends});
        Gitignore gitignore;
        Walk walk(engine, {.read_ahead = ahead,
                           .excluder_for = std::bind_front(&Gitignore::excluder_for, &gitignore)});
        const std::string top = *tree / where;
        walk.start(std::array{std::string_view(top)});
        Paths paths;
        while (const Visit* visit = walk.next()) {
            if (visit->event == Event::entry) paths.insert(visit->path.substr(top.size()));
        }
        return paths;
    }

    void files(const test::Strings& names) const {
        for (const std::string& name : names) tree->file(name, "");
    }

    test::TempDir home;
    std::optional<test::TempDir> tree{test::memory_directory()};
};

std::string random_rules(test::Random& random) {
    constexpr const char* parts[] = {
        "a",    "b",   "d",   "ab",   "A",    "*",      "*",      "**",          "**",   "?",
        "a*",   "*b",  "*.o", "[ab]", "[!a]", "[a-c]*", "[",      "[[:upper:]]", "\\a",  "\\",
        "a\\ ", "a  ", "\\#", "#",    "\\!a", "??",     "\u00e9", "[]a]",        "[a/]", "***"};
    std::string text = random.one_in(10) ? "\xef\xbb\xbf" : "";
    for (size_t lines = random.below(4); lines > 0; lines--) {
        if (random.one_in(4)) text += '!';
        if (random.one_in(4)) text += '/';
        for (text += random.pick(parts); random.one_in(3);)
            text.append("/").append(random.pick(parts));
        if (random.one_in(4)) text += '/';
        text += random.one_in(6) ? "\r\n" : "\n";
    }
    return text;
}

TEST_F(GitignoreTest, RandomRulesAreGits) {
    constexpr const char* names[] = {"a", "b",  "ab", "A",      "x.o", "a ",
                                     "#", "!a", "[",  "\u00e9", "]"};
    for (unsigned round = 0; round < test::rounds(60) && !HasFailure(); round++) {
        test::Random random(round);
        tree.emplace(test::memory_directory());
        test::Strings directories = {""};
        std::set<std::string> taken;
        for (int n = 0; n < 80; n++) {
            const std::string path =
                random.pick(directories) + (random.one_in(5) ? "d" : random.pick(names));
            if (!taken.insert(path).second) continue;
            if (random.one_in(3)) {
                directories.push_back(path + "/");
                tree->file(path + "/.gitignore", random.one_in(2) ? random_rules(random) : "");
            } else {
                tree->file(path, "");
            }
        }
        tree->file(".gitignore", random_rules(random));
        home.file(".config/git/ignore", random.one_in(3) ? random_rules(random) : "");
        shell("git init -q --template=; git add -f -- '" +
              *std::next(taken.begin(), static_cast<long>(random.below(taken.size()))) + "'");
        tree->file(".git/info/exclude", random.one_in(3) ? random_rules(random) : "");
        SCOPED_TRACE("round " + std::to_string(round));
        EXPECT_THAT(by_walk(), ContainerEq(by_git()));
        const std::string inside = random.pick(directories);
        EXPECT_THAT(by_walk(inside, ReadAhead::none), ContainerEq(by_git(inside))) << inside;
        if (HasFailure())
            std::cout << shell("grep -r --include='*ignore' --include=exclude '' . ~/.config");
    }
}

TEST_F(GitignoreTest, EveryFormOfIndexKeepsWhatIsTracked) {
    for (const std::string script : {"git init -q", "git init -q --object-format=sha256"}) {
        for (const std::string change :
             {"", "git add -fN new.o", "git update-index --index-version 4",
              "git update-index --split-index"}) {
            tree.emplace(test::memory_directory());
            files({"a.o", "b.o", "new.o", "out/" + std::string(200, 'n'), "out/z", "out/made"});
            tree->file(".gitignore", "*.o\nout/\n");
            shell(script + "; git add -f a.o out/n* out/z; " + change);
            EXPECT_THAT(by_walk(), ContainerEq(by_git())) << script << change;
            EXPECT_TRUE(by_walk().contains("out/z"));
        }
    }
}

TEST_F(GitignoreTest, SettingsComeFromGitsConfiguration) {
    files({"kept", "by-user", "BY-case"});
    home.file("my rules", "by-*\n");
    home.file(".gitconfig", "[user]\nname = x ; comment\n[Include] path = more\n");
    home.file(
        "more",
        "[core \"other\"]\nexcludesFile = no\n[core]\n\texcludesFile = \"~/my \"rules # comment\n");
    shell("git init -q");
    EXPECT_THAT(by_walk(), ElementsAre("BY-case", "kept"));
    shell("git config core.ignoreCase yes");
    EXPECT_THAT(by_walk(), ElementsAre("kept"));
    EXPECT_THAT(by_walk(), ContainerEq(by_git()));
}

TEST_F(GitignoreTest, ARepositoryInsideAnotherHasItsOwnRules) {
    files({"inner/a.o", "inner/b.x", "a.o"});
    tree->file(".gitignore", "*.o\n");
    shell(
        "git init -q; cd inner; git init -q --separate-git-dir ~/inner; echo '*.x' "
        ">~/inner/info/exclude");
    EXPECT_THAT(by_walk(), ElementsAre(".gitignore", "inner/a.o"));
}

TEST_F(GitignoreTest, OutsideARepositoryTheOperandIsTheTop) {
    files({"t/a.o", "t/b.x", "t/link/c", "t/pipe/d"});
    tree->file(".gitignore", "*\n");
    tree->file("t/.gitignore", "/*.o\n");
    tree->symlink("t/link/.gitignore", "../../.gitignore");
    tree->fifo("t/pipe/.gitignore");
    EXPECT_THAT(by_walk("t/"), ElementsAre(".gitignore", "b.x", "link/.gitignore", "link/c",
                                           "pipe/.gitignore", "pipe/d"));
}

}  // namespace
}  // namespace ac::fs
