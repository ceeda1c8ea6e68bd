// What extraction leaves on disk, beside GNU tar.
#include "tests/tarx/fixture.h"

namespace ac::test {
namespace {

using testing::HasSubstr;

class Extraction : public TarxTest {};
IN_EVERY_MODE(Extraction, false);

std::string every_type() {
    return TarBuilder()
        .add({.name = "d/", .type = '5', .mode = 02750, .uid = 7, .gid = 8})
        .add({.name = "d/f",
              .data = "text",
              .mode = 06755,
              .uid = 7,
              .user = "no such",
              .group = "daemon"})
        .add({.name = "d/sub/", .type = '5', .mode = 01777, .pax = {{"mtime", "1000.25"}}})
        .add({.name = "d/l", .type = '2', .link = "f", .uid = 9, .time = 99})
        .add({.name = "d/fifo", .type = '6', .mode = 0666, .gid = 3})
        .add({.name = "null", .type = '3', .mode = 0620, .device_major = 1, .device_minor = 3})
        .add({.name = "disk", .type = '4', .device_major = 300, .device_minor = 70000})
        .hard_link("implicit/parents/h", "d/f")
        .hard_link("d/second-link", "d/l")
        .add({.name = "label", .type = 'V'})
        .add({.name = "contiguous", .type = '7', .data = "c"})
        .add({.name = "unknown", .type = 'Q', .data = "q"})
        .add({.name = "rest", .type = 'M', .data = "m"})
        .add({.name = "old", .time = -5})
        .directory("closed/", 0)
        .file("closed/f", "x", 0)
        .directory("closed/in/", 0500)
        .finish();
}

TEST_P(Extraction, MakesEveryTypeWithItsMetadata) {
    for (const bool unprivileged : {false, true}) {
        for (const Strings& options : std::vector<Strings>{{"-vv"},
                                                           {"-p"},
                                                           {"-m"},
                                                           {"--no-same-permissions"},
                                                           {"--no-same-owner"},
                                                           {"--numeric-owner"},
                                                           {"--same-owner"},
                                                           {"-vO"}}) {
            EXPECT_TRUE(same_as_gnu({.archive = every_type(),
                                     .arguments = Strings{"-xf", "../a.tar"} + options,
                                     .before = "chmod g+s .",
                                     .unprivileged = unprivileged,
                                     .same_words = !unprivileged || options[0] != "--same-owner"}));
        }
    }
}

TEST_P(Extraction, TreatsOldFilesAsEachOptionSays) {
    // Each kind of member meets each kind of file.
    const std::vector<TarEntry> olds = {
        {.data = "older", .time = 5},     {.data = "newer", .mode = 0600, .time = 1'700'000'000},
        {.type = '5', .mode = 0750},      {.name = "/in"},
        {.type = '2', .link = "other/f"}, {.type = '2', .link = "other"},
        {.type = '2', .link = "nowhere"}, {.type = '1', .link = "other/f"}};
    TarBuilder before;
    before.file("other/f", "bystander");
    TarBuilder archive;
    archive.file("source", "source");
    for (const char type : {'0', '1', '2', '5', '6'}) {
        for (size_t index = 0; index < olds.size(); index++) {
            const std::string name = std::string("m") + type + std::to_string(index);
            TarEntry old = olds[index];
            old.name.insert(0, name);
            before.add(old);
            archive.add({.name = name,
                         .type = type,
                         .data = type == '0' ? name : "",
                         .link = type == '1' || type == '2' ? "source" : "",
                         .mode = 0715,
                         .time = 1'500'000'000});
        }
    }
    dir.file("before.tar", before.finish());
    for (const Strings& options :
         std::vector<Strings>{{},
                              {"-k"},
                              {"--skip-old-files"},
                              {"--keep-newer-files"},
                              {"--keep-newer-files", "--keep-directory-symlink"},
                              {"--keep-newer-files", "-h"},
                              {"--overwrite"},
                              {"-U"},
                              {"--recursive-unlink"},
                              {"--no-overwrite-dir"},
                              {"--keep-directory-symlink"},
                              {"-h"},
                              {"-h", "--overwrite"}}) {
        EXPECT_TRUE(same_as_gnu({.archive = archive.finish(),
                                 .arguments = Strings{"-xvf", "../a.tar"} + options,
                                 .before = "tar -xf " + dir / "before.tar"}));
    }
}

TEST_P(Extraction, LeavesAloneWhatItCannotUnlinkOrCompare) {
    const std::string archive =
        TarBuilder().directory("./", 0750).directory("d/").file("d/f").finish();
    for (const std::string option : {"-U", "--keep-newer-files"}) {
        EXPECT_TRUE(same_as_gnu({.archive = archive,
                                 .arguments = {"-xf", "../a.tar", option},
                                 .before = "mkdir d; touch d/f; chmod 400 d",
                                 .unprivileged = true,
                                 .same_words = option != "-U"}));
    }
}

TEST_P(Extraction, TakesOddNamesAsGnuDoes) {
    EXPECT_TRUE(same_as_gnu({.archive = TarBuilder()
                                            .directory("./", 0711)
                                            .directory("k/./", 0750)
                                            .file("k//./f", "x")
                                            .file(".")
                                            .file("k/.")
                                            .file("k/f/under")
                                            .file("/absolute", "y")
                                            .file("k/../climbs")
                                            .hard_link("k/f", "k/f")
                                            .hard_link("lost", "nowhere")
                                            .file(std::string(300, 'n'))
                                            .file("\xff\n\033[m")
                                            .finish()}));
}

// The large members keep one writer busy while another gets to the later ones.
TEST_P(Extraction, GivesWhatArchiveOrderGivesOnManyThreads) {
    TarBuilder archive;
    const std::string large = noise(emulated() ? 1'100'000 : 2'300'000);
    for (int round = 0; round < 5; round++) {
        const std::string n = std::to_string(round);
        archive.file("large" + n, large).file("same", n).hard_link("link" + n, "same");
        archive.file("tail" + n, large).hard_link("to-tail" + n, "tail" + n).file("large" + n, n);
    }
    archive.file("turns", large).directory("turns/").file("turns/f").symlink("way", "turns");
    archive.file("way/g", large).directory("empty/").file("empty").file("turns", "too late");
    for (const std::string seek : {"--seek", "--no-seek"}) {
        EXPECT_TRUE(same_as_gnu({.archive = archive.finish(),
                                 .arguments = {"-xvf", "../a.tar", seek},
                                 .own_options = {"--threads=4"}}));
    }
}

TEST_P(Extraction, WritesAMemberThatSpansBatches) {
    const std::string data = noise(emulated() ? 17'000'000 : 35'000'000);
    const std::string archive = TarBuilder().file("big", data).file("after", "a").finish();
    for (const std::string seek : {"--seek", "--no-seek"}) {
        EXPECT_EQ(extract(archive, {seek, "--threads=3"}), Result());
        EXPECT_TRUE(read_file(dir / "out/big") == data);
        EXPECT_EQ(read_file(dir / "out/after"), "a");
    }
}

// ext4 and tmpfs get large writes. A cut or a size limit leaves the bytes before it.
TEST_P(Extraction, WritesAHugeMemberHereAndOnTmpfs) {
    EXPECT_EQ(shell(R"sh(yes "$(seq 1000)" | head -c 100000001 > huge; echo a > after
        tar -cf a.tar huge after; other=$(mktemp -dp /dev/shm); trap 'rm -r $other' EXIT; mkdir out
        expect_start() { test "$(stat -c %s $out/huge)" = $1; cmp -n $1 huge $out/huge; }
        for out in out $other; do
            "$@" -xf a.tar -C $out --threads=3; expect_start 100000001; cmp after $out/after
        done
        (trap '' XFSZ; prlimit --fsize=90000000 "$@" -xf a.tar -C $out --threads=3 2>&1 || echo $?)
        expect_start 90000000
        truncate -s 95000512 a.tar
        for out in out $other; do
            "$@" -xf a.tar -C $out --threads=3 2>/dev/null || echo $?; expect_start 95000000
        done)sh"),
              Result(0,
                     "tarx: huge: Cannot write: File too large\n"
                     "tarx: Exiting with failure status due to previous errors\n2\n2\n2\n"));
}

TEST_P(Extraction, KeepsTheHolesOfAFileWithThousandsOfThem) {
    std::string map = "3000\n";
    for (int extent = 0; extent < 3000; extent++) map += std::to_string(extent * 8192) + "\n512\n";
    map.resize((map.size() + 511) / 512 * 512);
    const std::string size = std::to_string(2999 * 8192 + 512);
    const std::string archive = TarBuilder()
                                    .add({.name = "stored",
                                          .data = map + noise(3000 * 512),
                                          .pax = {{"GNU.sparse.major", "1"},
                                                  {"GNU.sparse.minor", "0"},
                                                  {"GNU.sparse.name", "holes"},
                                                  {"GNU.sparse.realsize", size}}})
                                    .finish();
    EXPECT_TRUE(same_as_gnu({.archive = archive, .own_options = {"--threads=2"}}));
    EXPECT_TRUE(bool(same_as_gnu({.archive = archive, .arguments = {"-xOf", "../a.tar"}})));
}

TEST_P(Extraction, SetsAttributesAndAcls) {
    const std::string acl =
        "user::rw-\nuser:daemon:r-x\ngroup::r--\ngroup:77:-w-\nmask::rwx\nother::---\n";
    const PaxRecords all = {{"SCHILY.xattr.user.a", std::string("x\0y", 3)},
                            {"SCHILY.xattr.user.b", ""},
                            {"SCHILY.xattr.trusted.t", "t"},
                            {"SCHILY.acl.access", acl}};
    const std::string archive =
        TarBuilder()
            .add({.name = "d/",
                  .type = '5',
                  .mode = 0770,
                  .pax = {{"SCHILY.acl.default", acl}, all[0]}})
            .add({.name = "d/f", .data = "x", .mode = 0670, .pax = all})
            .add({.name = "d/read-only", .mode = 0444, .pax = {all[0]}})
            .add({.name = "d/fifo", .type = '6', .mode = 0670, .pax = {all[2], all[3]}})
            .add({.name = "d/link", .type = '2', .link = "f", .pax = {all[2]}})
            .file("bare")
            .directory("bare-directory/")
            .finish();
    for (const std::string before : {"", "setfacl -d -m u:5:rwx ."}) {
        for (const Strings& options :
             std::vector<Strings>{{},
                                  {"--xattrs"},
                                  {"--acls"},
                                  {"--xattrs-include=*", "--xattrs-exclude=*.b", "--acls"}}) {
            EXPECT_TRUE(same_as_gnu({.archive = archive,
                                     .arguments = Strings{"-xf", "../a.tar"} + options,
                                     .before = before,
                                     .same_words = geteuid() == 0 && has_user_attributes()}));
        }
    }
}

TEST_P(Extraction, ListsOnlyTheAttributesThatItWouldSet) {
    const PaxRecords both = {{"SCHILY.xattr.com.apple.a", "1"}, {"SCHILY.xattr.user.b", "2"}};
    const std::string archive =
        TarBuilder().add({.name = "a", .pax = {both[0]}}).add({.name = "b", .pax = both}).finish();
    for (const std::string option :
         {"--xattrs", "--xattrs-include=com.*", "--xattrs-exclude=*.b"}) {
        EXPECT_TRUE(same_as_gnu({.archive = archive, .arguments = {"-tvvf", "../a.tar", option}}));
    }
}

TEST_P(Extraction, FollowsEachDirectoryOptionInTurn) {
    TarBuilder archive;
    Strings arguments = {"-xvf", "../a.tar"};
    // More targets than stay open, and each is a member.
    for (int level = 0; level < 40; level++) {
        const std::string name = "d" + std::to_string(level);
        archive.file(name + "/f", name);
        arguments = arguments + Strings{name, "-C", name};
    }
    arguments.resize(arguments.size() - 2);
    EXPECT_TRUE(same_as_gnu({.archive = archive.finish(), .arguments = arguments}));
    for (const std::string operation : {"-xf", "-tf"}) {
        EXPECT_TRUE(same_as_gnu(
            {.archive = archive.finish(), .arguments = {operation, "../a.tar", "-C", "absent"}}));
    }
}

TEST_P(Extraction, OverwritesAFileWithTwoNamesInOrder) {
    for (const auto& [first, second] : {std::pair(0666, 0600), std::pair(04755, 0600)}) {
        EXPECT_TRUE(same_as_gnu(
            {.archive =
                 TarBuilder().file("a", "public", first).file("b", "secret", second).finish(),
             .arguments = {"-xf", "../a.tar", "--overwrite"},
             .before = "touch a; chmod 600 a; ln a b"}));
    }
}

TEST_P(Extraction, WarnsOfATimeInTheFuture) {
    const Result result = extract(TarBuilder().add({.name = "f", .time = 4'000'000'000}).finish());
    EXPECT_EQ(result.status, 0);
    EXPECT_THAT(result.err, HasSubstr("f: time stamp 2096-10-02 07:06:40 is "));
}

}  // namespace
}  // namespace ac::test
