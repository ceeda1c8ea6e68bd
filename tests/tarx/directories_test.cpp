// Directories get their metadata at any count and in any order.
#include <fmt/core.h>
#include <sys/stat.h>

#include "tests/tarx/fixture.h"

namespace ac::test {
namespace {

class DirectoryMetadata : public TarxTest {
  protected:
    // Small members would all be pending at once. This one makes tarx finish what it has left.
    static void add_spacer(TarBuilder& archive) {
        archive.directory("spacer/");
        for (int round = 0; round < 2; round++) {
            archive.file("spacer/f", std::string(2 * 1024 * 1024, 's'));
        }
    }
};
IN_EVERY_MODE(DirectoryMetadata, false);

// As in a backup by `tar -g`. The attributes make the records too large for memory.
TEST_P(DirectoryMetadata, IsRightWhenAllDirectoriesComeBeforeTheirFiles) {
    const PaxRecords heavy = {{"SCHILY.xattr.unknown.filler", std::string(60'000, 'x')}};
    const auto name = [](int one) {
        return "top/" + std::to_string(one % 9) + "/" + std::to_string(one);
    };
    TarBuilder archive;
    archive.directory("top/", 0555);
    for (int one = 0; one < 9; one++) archive.directory("top/" + std::to_string(one), 0500);
    for (int one = 0; one < 1200; one++) {
        archive.add({.name = name(one),
                     .type = '5',
                     .mode = 0555,
                     .time = 1000 + one,
                     .pax = one % 4 == 0 ? heavy : PaxRecords()});
    }
    add_spacer(archive);
    for (int one = 0; one < 1200; one++) archive.file(name(one) + "/f");
    EXPECT_TRUE(same_as_gnu(
        {.archive = archive.finish(),
         .arguments = {"-xf", "../a.tar", "--xattrs-include=*", "--warning=no-xattr-write"},
         .unprivileged = true,
         .same_words = false,
         .own_options = {"--threads=2"}}));
}

TEST_P(DirectoryMetadata, IsRightInAnyOrder) {
    const Strings directories = {".", "a", "b", "a/a", "a/b", "b/c", "a/a/a", "a/a/b"};
    const std::vector<int> modes = {0755, 0555, 0700, 02775, 01777, 0500};
    const PaxRecords acl = {{"SCHILY.acl.default", "user::rwx\ngroup::r--\nother::---\n"}};
    for (unsigned seed = 0; seed < rounds(10); seed++) {
        SCOPED_TRACE(seed);
        Random random(seed);
        TarBuilder archive;
        archive.file("source");
        for (int member = 0; member < 40; member++) {
            const std::string& directory = random.pick(directories);
            const std::string name = directory + "/" + std::to_string(member);
            if (member % 14 == 13) add_spacer(archive);
            switch (random.below(6)) {
                case 0: archive.file(name); break;
                case 1: archive.hard_link(name, "source"); break;
                case 2: archive.file(name + "/implicit"); break;
                default:
                    archive.add({.name = directory,
                                 .type = '5',
                                 .mode = random.pick(modes),
                                 .uid = static_cast<int>(random.below(2)),
                                 .gid = static_cast<int>(random.below(2)),
                                 .time = 1000 + member,
                                 .pax = random.one_in(3) ? acl : PaxRecords()});
            }
        }
        // GNU's own --acls goes by the order of the members.
        Trial trial = {.archive = archive.finish(),
                       .unprivileged = seed % 2 == 0,
                       .own_options = {"--threads=1"}};
        if (random.one_in(2)) trial.arguments.emplace_back("-p");
        EXPECT_TRUE(same_as_gnu(trial));

        // On one thread directories are finished early, and on many at the end.
        const TempDir early(memory_directory());
        const TempDir late(memory_directory());
        EXPECT_EQ(call({"-x", "--acls", "--threads=1", "-C", early.path()}, trial.archive),
                  Result());
        EXPECT_EQ(call({"-x", "--acls", "--threads=8", "-C", late.path()}, trial.archive),
                  Result());
        EXPECT_EQ(manifest(early.path()), manifest(late.path()));
    }
}

TEST_P(DirectoryMetadata, AFinishedDirectoryKeepsNothingOut) {
    TarBuilder archive;
    archive.directory("shut/", 0).directory("shut/in/", 0).file("shut/in/f", "f");
    archive.directory("gone/", 0555).directory("gone/in/", 0555).file("gone/in/f");
    add_spacer(archive);
    archive.hard_link("link", "shut/in/f").file("shut/in/g");
    add_spacer(archive);
    const auto attempt = [&](const std::string& more, const Strings& arguments) {
        const TempDir out(memory_directory());
        chmod(out.path().c_str(), 0777);
        Command ours = command(Strings{"-x", "--threads=1", "-C", out.path()} + arguments,
                               archive.bytes() + more);
        ours.unprivileged = true;
        EXPECT_EQ(run(ours), Result());
        return manifest(out.path());
    };
    using testing::ContainsRegex;
    const auto shut = ContainsRegex("^./shut/in 40000 .* 1580702706");
    EXPECT_THAT(attempt(TarBuilder().file("gone").finish(), {"--recursive-unlink"}),
                testing::IsSupersetOf(
                    {shut, ContainsRegex("^./gone 100644"), ContainsRegex("^./link .* links 2")}));
    EXPECT_THAT(
        attempt(TarBuilder().file("moved").finish(), {"shut", "spacer", "-C", "shut/in", "moved"}),
        testing::IsSupersetOf({shut, ContainsRegex("^./shut/in/moved 100644")}));
}

TEST_P(DirectoryMetadata, AFailureIsReportedOnceAndAtTheEnd) {
    TarBuilder archive;
    archive.add({.name = "d/", .type = '5', .uid = 7}).add({.name = "e/", .type = '5', .uid = 7});
    for (const std::string name : {"d/f", "e"}) {
        add_spacer(archive);
        archive.file(name);
    }
    chmod(dir.path().c_str(), 0777);
    Command ours = command({"-x", "--same-owner", "--threads=1"}, archive.finish());
    ours.unprivileged = true;
    const Result result = run(ours);
    const std::string failure =
        "tarx: d: Cannot change ownership to uid 7, gid 0: Operation not permitted\n";
    EXPECT_THAT(
        result.err,
        testing::EndsWith(failure + "tarx: Exiting with failure status due to previous errors\n"));
    EXPECT_EQ(result.err.find("uid 7"), result.err.rfind("uid 7"));
}

TEST_P(DirectoryMetadata, EveryMemberArrivesUnderAnyUmask) {
    const std::string archive = TarBuilder()
                                    .directory("d/")
                                    .add({.name = "d/f", .pax = {{"SCHILY.xattr.user.a", "a"}}})
                                    .add({.name = "d/fifo", .type = '6'})
                                    .file("i/j/f")
                                    .finish();
    for (const mode_t mask : {0777, 0277, 0177, 0477, 0077}) {
        for (const bool preserves : {false, true}) {
            const TempDir out(memory_directory());
            chmod(out.path().c_str(), 0777);
            Command ours = command({"-x", "-C", out.path()}, archive);
            if (has_user_attributes()) ours.argv.emplace_back("--xattrs");
            if (preserves) ours.argv.emplace_back("-p");
            ours.unprivileged = true;
            ours.prepare = [mask] { umask(mask); };
            EXPECT_EQ(run(ours), Result());
            const auto entry = [&](const std::string& name, mode_t mode, bool is_member) {
                const mode_t wanted = preserves && is_member ? mode : mode & ~mask;
                return testing::StartsWith(fmt::format("./{} {:o} ", name, wanted));
            };
            EXPECT_THAT(manifest(out.path()),
                        testing::ElementsAre(
                            testing::_, entry("d", 040755, true), entry("d/f", 0100644, true),
                            entry("d/fifo", 010644, true), entry("i", 040777, false),
                            entry("i/j", 040777, false), entry("i/j/f", 0100644, true)));
        }
    }
}

}  // namespace
}  // namespace ac::test
