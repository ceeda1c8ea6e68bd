// Seeded comparisons with GNU tar. $ANYCALL_TEST_ROUNDS makes them longer.
#include <filesystem>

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
        // bsdtar gives a directory's subdirectories before their contents.
        trial.gnu_options = {"--delay-directory-restore"};
        add_random_options(trial, random);
        trial.unprivileged = seed % 2 == 1;
        if (random.one_in(3)) trial.before = "tar -xmf ../a.tar 2>/dev/null || true";
        EXPECT_TRUE(same_as_gnu(trial));
    }
}

TEST_P(Comparison, OnMembersThatFightOverNames) {
    const Strings names = {"a", "b", "c", "a/a", "a/b", "b/a", "c/c", "a/a/a", "./b", "a//b"};
    const std::vector<int> modes = {0755, 0700, 0777, 02755, 01777};
    for (unsigned seed = 0; seed < rounds(60); seed++) {
        SCOPED_TRACE(seed);
        Random random(seed);
        TarBuilder archive;
        for (int member = 0; member < 12; member++) {
            TarEntry entry = {.name = random.pick(names),
                              .type = random.pick(std::string("000125556")),
                              .mode = random.pick(modes),
                              .uid = static_cast<int>(random.below(2)),
                              .time = 1000 + static_cast<int>(random.below(50))};
            if (entry.type == '0') entry.data = noise(random.one_in(20) ? 2'200'000 : 10, member);
            if (entry.type == '1' || entry.type == '2') entry.link = random.pick(names);
            archive.add(entry);
        }
        Trial trial = {.archive = archive.finish(), .gnu_options = {"--delay-directory-restore"}};
        add_random_options(trial, random);
        EXPECT_TRUE(same_as_gnu(trial));
    }
}

}  // namespace
}  // namespace ac::test
