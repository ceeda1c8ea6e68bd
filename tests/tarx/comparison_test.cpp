// Seeded comparisons with GNU tar. $ANYCALL_TEST_ROUNDS makes them longer.
#include <filesystem>
#include <set>

#include "tests/tarx/fixture.h"

namespace ac::test {
namespace {

class Comparison : public TarxTest {};
IN_EVERY_MODE(Comparison, false);

// Shell commands that archive the current directory to standard output.
const Strings& archivers() {
    static const Strings commands = {
        "tar -c --format=gnu -S .",
        "bsdtar -cf - .",
        "tar -c --format=posix -S --sparse-version=0.1 .",
        R"(export GIT_DIR=../git GIT_WORK_TREE=.; git init -q; git add -A; git archive --prefix=p/ $(git write-tree))",
        R"(/usr/bin/python3 -c 'import sys, tarfile
with tarfile.open(fileobj=sys.stdout.buffer, mode="w|") as archive: archive.add(".")')",
        "tar -c --format=posix -S . | gzip -1",
        "tar -c --format=ustar .",
        "tar -c --format=v7 .",
        "tar -c --format=oldgnu -S . | zstd -1",
    };
    return commands;
}

std::string archive_of_random_tree(const std::string& archiver, Random& random) {
    const TempDir place(memory_directory());
    place.directory("tree");
    const TempDir tree(place / "tree");
    for (const std::string& name : make_random_tree(tree, random, 50)) {
        std::error_code none;
        const auto size = std::filesystem::file_size(tree / name, none);
        if (!none && size > 1'000'000) std::filesystem::resize_file(tree / name, size % 500'000);
    }
    // Some formats cannot hold every name, and an ordinary user cannot read every directory.
    const Result result = run({.argv = {"sh", "-c", archiver}, .directory = tree.path()});
    EXPECT_GT(result.out.size(), 100) << result.err;
    return result.out;
}

void add_random_options(Trial& trial, Random& random) {
    static const Strings policies = {"-k", "--skip-old-files",   "--overwrite",
                                     "-U", "--keep-newer-files", "--no-overwrite-dir"};
    static const Strings others = {"-p",
                                   "-m",
                                   "-v",
                                   "--no-same-owner",
                                   "--no-same-permissions",
                                   "--numeric-owner",
                                   "--no-seek",
                                   "--keep-directory-symlink",
                                   "-h"};
    if (random.one_in(2)) trial.arguments.push_back(random.pick(policies));
    for (size_t count = random.below(3); count > 0; count--)
        trial.arguments.push_back(random.pick(others));
    trial.own_options = {"--threads=" + std::to_string(1 + random.below(4))};
    trial.unprivileged = random.one_in(2);
    // Several messages are about times or have another order, and a few have other words.
    trial.same_words = false;
}

TEST_P(Comparison, OnArchivesFromOtherTools) {
    for (unsigned seed = 0; seed < rounds(18); seed++) {
        const std::string& archiver = archivers()[seed % archivers().size()];
        SCOPED_TRACE(std::to_string(seed) + ": " + archiver);
        Random random(seed);
        Trial trial = {.archive = archive_of_random_tree(archiver, random)};
        add_random_options(trial, random);
        trial.unprivileged = seed % 2 == 1;
        if (random.one_in(3)) {
            // GNU loses set-ID bits that an overwritten file had, and masks a kept directory's
            // mode.
            trial.before =
                "exec 2>/dev/null; tar -xmf ../a.tar || true\n"
                "find . -type f -perm /6000 -exec chmod ug-s {} + || true";
            if (std::ranges::count(trial.arguments, "--no-overwrite-dir") > 0) {
                std::erase(trial.arguments, "--no-same-permissions");
            }
        }
        EXPECT_TRUE(same_as_gnu(trial));
    }
}

TEST_P(Comparison, OnMembersThatFightOverNames) {
    const Strings names = {"a", "b", "c", "a/a", "a/b", "b/a", "c/c", "a/a/a"};
    const std::vector<int> modes = {0755, 0700, 0777, 02755, 01777};
    for (unsigned seed = 0; seed < rounds(60); seed++) {
        SCOPED_TRACE(seed);
        Random random(seed);
        // GNU loses a directory whose way passes a symlink that is replaced later.
        const bool has_links = random.one_in(2);
        TarBuilder archive;
        std::set<std::string> directories;
        bool replaces_directory = false;
        for (int member = 0; member < 12; member++) {
            TarEntry entry = {.name = random.pick(names),
                              .type = random.pick(std::string(has_links ? "0001225" : "0015556")),
                              .mode = random.pick(modes),
                              .uid = static_cast<int>(random.below(2)),
                              .time = 1000 + static_cast<int>(random.below(50))};
            if (has_links && entry.type == '5') entry.name.resize(1);
            if (entry.type == '0') entry.data = noise(random.one_in(20) ? 2'200'000 : 10, member);
            if (entry.type == '1' || entry.type == '2') entry.link = random.pick(names);
            // GNU removes a symlink on the way to a hard link's source, and then cannot find that.
            if (has_links && entry.type == '1' && entry.link.starts_with(entry.name + "/"))
                continue;
            if (entry.type == '5') directories.insert(entry.name);
            if (entry.type != '5' && directories.contains(entry.name)) replaces_directory = true;
            archive.add(entry);
        }
        Trial trial = {.archive = archive.finish()};
        add_random_options(trial, random);
        // With these GNU leaves a repeated directory private, and blocks on a FIFO.
        std::erase(trial.arguments, "--no-overwrite-dir");
        if (!has_links) std::erase(trial.arguments, "--overwrite");
        // GNU gives the directory's time and mode to whatever its name leads to in the end.
        if (has_links && replaces_directory) std::erase(trial.arguments, "-h");
        EXPECT_TRUE(same_as_gnu(trial));
    }
}

// The two cases that the last test leaves out.
TEST_P(Comparison, ExceptWhereAMemberReplacesALinkThatItPasses) {
    const std::string linked =
        TarBuilder().file("a/f", "text").symlink("b", "a").hard_link("b", "b/f").finish();
    const std::string timed = TarBuilder()
                                  .file("d/f")
                                  .add({.name = "file", .time = 1})
                                  .symlink("l", "d")
                                  .add({.name = "l", .type = '5', .mode = 0755, .time = 2})
                                  .symlink("l", "file")
                                  .finish();
    EXPECT_EQ(extract(linked, {"-h"}), Result());
    EXPECT_EQ(read_file(dir / "out/b"), "text");
    EXPECT_EQ(extract(timed, {"-h", "--overwrite"}), Result());
    EXPECT_EQ(shell("stat -c %Y out/file out/d").out, "1\n2\n");
}

TEST_P(Comparison, OnMixesOfOptionsThatSelectRenameAndList) {
    const std::string archive = TarBuilder()
                                    .directory("p/")
                                    .file("p/a.c", "1")
                                    .directory("p/d/", 0750)
                                    .file("p/d/B.h", noise(30'000))
                                    .file("p/d/e/a.c", "3")
                                    .symlink("p/l", "d/B.h")
                                    .hard_link("p/h", "p/a.c")
                                    .file("./q/[x] *", "4")
                                    .file("q/new\nline\xff", "5")
                                    .add({.name = "q/.git/x~", .pax = {{"mtime", "1000.5"}}})
                                    .file("p/a.c", "again")
                                    .finish();
    const std::vector<Strings> operations = {{"tf"},
                                             {"-tvf"},
                                             {"xf"},
                                             {"-xvf"},
                                             {"-xvvf"},
                                             {"-xOf"},
                                             {"--list", "--file=../a.tar", "--verbo"}};
    const std::vector<Strings> options = {{"--wildcards"},
                                          {"--no-wildcards"},
                                          {"--anchored"},
                                          {"--no-anchored"},
                                          {"--ignore-case"},
                                          {"--no-wildcards-match-slash"},
                                          {"--no-recursion"},
                                          {"--exclude=*.c"},
                                          {"--exclude", "d/e"},
                                          {"--exclude=p/?"},
                                          {"--exclude-vcs"},
                                          {"--exclude-backups"},
                                          {"-X", "names"},
                                          {"-T", "names"},
                                          {"--null", "-T", "nul"},
                                          {"--strip-components=1"},
                                          {"--strip", "2"},
                                          {"--one-top-level=top"},
                                          {"--transform=s/a/z/g"},
                                          {R"(--xform=s,\(.\)\.\(.\),\U\2\E.\1,)"},
                                          {"--transform=s/d/k/S"},
                                          {"--show-transformed-names"},
                                          {"--full-time"},
                                          {"--utc"},
                                          {"--numeric-owner"},
                                          {"-i"},
                                          {"--quoting-style=c"},
                                          {"--quoting-style=literal"},
                                          {"--checkpoint=2", "--no-seek"},
                                          {"-b", "4"},
                                          {"-B"},
                                          {"-S"},
                                          {"-a"},
                                          {"--warning=none"},
                                          {"--force-local"},
                                          {"-C", "sub"},
                                          {"--mode=u+x"}};
    const Strings members = {"p",       "p/d/", "p/a.c", "a.c",     "*.h",
                             "p/*/a.c", "./q",  "q",     "P/D/b.H", "absent"};
    for (unsigned seed = 0; seed < rounds(120); seed++) {
        SCOPED_TRACE(seed);
        Random random(seed);
        Trial trial = {
            .archive = archive,
            .arguments = random.pick(operations),
            .before =
                R"(mkdir -p sub/sub/sub/sub; printf 'p/d\nq\n' > names; printf 'p/l\0' > nul)"};
        if (trial.arguments.size() == 1) trial.arguments.emplace_back("../a.tar");
        for (size_t count = random.below(5); count > 0; count--) {
            trial.arguments = trial.arguments + random.pick(options);
        }
        const size_t named = random.below(3);
        for (size_t count = 0; count < named; count++)
            trial.arguments.push_back(random.pick(members));
        // GNU loses count of occurrences when it strips.
        const bool strips = std::ranges::any_of(
            trial.arguments, [](const std::string& word) { return word.starts_with("--strip"); });
        if (named > 0 && random.one_in(4) && !strips) {
            trial.arguments.push_back("--occurrence=" + std::to_string(1 + random.below(2)));
        }
        EXPECT_TRUE(same_as_gnu(trial));
    }
}

}  // namespace
}  // namespace ac::test
