// --export and --since, and the exchange of saved scans with ncdu.
#include <fcntl.h>
#include <sys/stat.h>

#include <csignal>
#include <filesystem>

#include "tests/du/fixture.h"
#include "tests/support/sandbox.h"
#include "tests/support/tmpfs.h"

namespace ac::test {
namespace {

using testing::ContainsRegex;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;
using testing::UnorderedElementsAre;

class Export : public DuTest {
  protected:
    Export() {
        sized("t/logs/old", 3000);
        sized("t/logs/today", 1000);
        sized("t/src/main.c", 6000);
    }

    void make_odd_entries() const {
        sized("t/\xff\xc2 \x01\x1b[31m\n\x7f\"\\ \xc2\x9b é😀", 5000);
        dir.hard_link("t/again", "t/src/main.c");
        dir.symlink("t/link", "src");
        dir.fifo("t/fifo");
        dir.hole("t/sparse", 1 << 20);
        dir.directory("t/empty");
        sized("t/skip/f", 9000);
        const timespec before_1970[] = {{-86400, 0}, {-86400, 0}};
        utimensat(AT_FDCWD, (dir / "t/logs/old").c_str(), before_1970, 0);
    }

    Strings names_in(const std::string& directory) const {
        Strings names;
        for (const auto& one : std::filesystem::directory_iterator(dir / directory)) {
            names.push_back(one.path().filename());
        }
        return names;
    }

    struct stat status_of(const std::string& name) const {
        struct stat status{};
        EXPECT_EQ(stat((dir / name).c_str(), &status), 0);
        return status;
    }

    // Without the line that has the date.
    std::string growth(const Strings& arguments) const {
        const Result result = run(narrow(Strings{"-b", "--since=scan"} + arguments));
        EXPECT_EQ(result.status, 0) << result;
        EXPECT_THAT(result.out, ContainsRegex("^Growth since 2[-0-9]{9} [:0-9]{5}:\n"));
        return result.out.substr(result.out.find('\n') + 1);
    }

    const Result quiet_success = {0, "", ""};
    const std::string root = dir / "t";
};
IN_EVERY_MODE(Export, false);

TEST_P(Export, AnImportShowsWhatTheScanWould) {
    make_odd_entries();
    ASSERT_EQ(call({"--export=scan", "t"}), quiet_success);
    for (const Strings& options : {Strings{"-a0", "--time"},
                                   {"-abl", "--json"},
                                   {"-Sc", "-d1", "-t5000"},
                                   {"--inodes"},
                                   {"--top=4"},
                                   {"--top", "--files", "-A"}}) {
        EXPECT_EQ(call(options + Strings{"--import=scan"}), call(options + Strings{root}));
    }
    const std::string scan = read_file(dir / "scan");
    EXPECT_EQ(call({"--import=-", "--export=-"}, scan), (Result{0, scan, ""}));

    const std::string followed = call({"--export=-", "-L", "--exclude=skip", "t"}).out;
    EXPECT_EQ(call({"--import=-", "-a"}, followed), call({"-aL", "--exclude=skip", root}));
}

TEST_P(Export, NcduReadsOursAndWeReadIts) {
    REQUIRE_FUSE();
    make_odd_entries();
    dir.directory("t/locked", 0);
    // Two file systems of the same kind use the same inode numbers.
    const Tmpfs first(dir / "t/m1"), second(dir / "t/m2");
    for (const std::string mount : {"t/m1", "t/m2"}) {
        sized(mount + "/f", 20'000);
        dir.hard_link(mount + "/g", mount + "/f");
    }
    const auto as_nobody = [](Command one) {
        one.unprivileged = true;
        return run(one);
    };
    const auto ncdu = [&](const Strings& arguments, const std::string& input = "") {
        const Result result = as_nobody(
            {.argv = Strings{"ncdu", "--ignore-config", "-0eo-"} + arguments, .input = input});
        EXPECT_EQ(result.err, "");
        return result.out;
    };
    for (const Strings& scope : {Strings{"--exclude", "skip", root}, {"-x", root}}) {
        const Result live = as_nobody(command(Strings{"-a", "--time"} + scope));
        const Result ours = as_nobody(command(Strings{"--export=-"} + scope));
        EXPECT_EQ(ours.status, 1);
        EXPECT_EQ(ours.err, live.err);
        const Result expected = {0, live.out,
                                 "du-ac: warning: the saved scan could not read everything\n"};
        EXPECT_EQ(call({"--import=-", "-a", "--time"}, ncdu(scope)), expected);
        EXPECT_EQ(call({"--import=-", "-a", "--time"}, ncdu({"-f-"}, ours.out)), expected);
    }
}

TEST_P(Export, KeepsTheModeOwnerAndLinkOfTheEarlierFile) {
    Command first = command({"--export=scan", "t"});
    first.prepare = [] { umask(027); };
    ASSERT_EQ(run(first), quiet_success);
    EXPECT_EQ(status_of("scan").st_mode & ALLPERMS, 0640);

    dir.file("kept/scan", "earlier", 0604);
    dir.symlink("link", "kept/scan");
    const uid_t owner = geteuid() == 0 ? nobody : geteuid();
    ASSERT_EQ(chown((dir / "kept/scan").c_str(), owner, -1), 0);
    ASSERT_EQ(call({"--export=link", "t"}), quiet_success);
    EXPECT_EQ(call({"--import=kept/scan", "-sb"}).out, "10000\t" + root + "\n");
    EXPECT_EQ(status_of("kept/scan").st_mode & ALLPERMS, 0604);
    EXPECT_EQ(status_of("kept/scan").st_uid, owner);
    EXPECT_THAT(names_in("kept"), UnorderedElementsAre("scan"));
}

TEST_P(Export, KeepsTheAclOfTheEarlierFile) {
    dir.file("scan", "earlier", 0600);
    const auto in_dir = [&](const Strings& argv) {
        return run({.argv = argv, .directory = dir.path()});
    };
    ASSERT_EQ(in_dir({"setfacl", "-m", "u:1234:r", "scan"}), quiet_success);
    ASSERT_EQ(call({"--export=scan", "t"}), quiet_success);
    EXPECT_EQ(in_dir({"getfacl", "-cn", "scan"}).out,
              "user::rw-\nuser:1234:r--\ngroup::---\nmask::r--\nother::---\n\n");
}

TEST_P(Export, AFullDiskLeavesTheEarlierFileAndStillGetsAReport) {
    REQUIRE_FUSE();
    const Tmpfs small(dir / "small", "nr_blocks=1");
    dir.file("small/scan", "earlier");
    EXPECT_EQ(
        call({"--export=small/scan", "-sb", "t"}),
        (Result{1, "10000\tt\n", "du-ac: cannot write 'small/scan': No space left on device\n"}));
    EXPECT_EQ(read_file(dir / "small/scan"), "earlier");
    EXPECT_THAT(names_in("small"), UnorderedElementsAre("scan"));
}

TEST_P(Export, NoOtherFailureHarmsTheEarlierFile) {
    dir.file("out/scan", "earlier");
    for (const char* name : {"out", "out/scan"}) ASSERT_EQ(chmod((dir / name).c_str(), 0777), 0);
    Command limited = command({"--export=out/scan", "t"});
    limited.prepare = [] { set_limit(RLIMIT_FSIZE, 100); };
    EXPECT_EQ(run(limited), (Result{1, "", "du-ac: cannot write 'out/scan': File too large\n"}));

    Command interrupted = command({"--export=out/scan", "t"});
    interrupted.argv =
        Strings{"strace", "-o/dev/null", "-einject=fsync:signal=TERM"} + interrupted.argv;
    EXPECT_EQ(run(interrupted).status, 128 + SIGTERM);

    dir.directory("locked", 0);
    for (const auto& [operand, message] : {std::pair("locked", "'out/scan' is not written\n"),
                                           {"gone", "'gone': No such file or directory\n"},
                                           {"t/logs/old", "'t/logs/old': Not a directory\n"}}) {
        Command failing = command({"--export=out/scan", operand});
        failing.unprivileged = true;
        const Result result = run(failing);
        EXPECT_EQ(result.status, 1);
        EXPECT_THAT(result.err, EndsWith(message));
    }
    EXPECT_EQ(read_file(dir / "out/scan"), "earlier");
    EXPECT_THAT(names_in("out"), UnorderedElementsAre("scan"));
}

TEST_P(Export, BadUsesNameTheirCause) {
    for (const auto& [arguments, message] : std::initializer_list<std::pair<Strings, std::string>>{
             {{"--export=no/scan", "t"}, "cannot write 'no/scan': cannot create a file in"},
             {{"--export=t", "t"}, "cannot write 't': Is a directory"},
             {{"--export=/dev/full", "t"}, "cannot write '/dev/full': No space left on device"},
             {{"--export=-", "--top"}, "cannot both go to standard output"},
             {{"--export=scan", "t", "t"}, "--export takes one directory"},
             {{"--since=scan", "--files0-from=-"}, "--files0-from does not go with --since"},
             {{"--since=scan", "t"}, "saved scan 'scan': No such file or directory"},
             {{"--import=scan", "t"}, "--import scans nothing"},
             {{"--import=scan", "-x"}, "--one-file-system does not go with --import"},
             {{"--expor=scan"}, "unrecognized option"}}) {
        const Result result = call(arguments);
        EXPECT_EQ(result.status, 1);
        EXPECT_THAT(result.err, HasSubstr(message));
    }
}

TEST_P(Export, SinceRanksByGrowth) {
    ASSERT_EQ(call({"--export=scan", "t"}), quiet_success);
    EXPECT_EQ(growth({"t"}), "0  10000 .......... t/\n");
    EXPECT_EQ(growth({"-c", "t"}), "0  10000 .......... total\n");
    sized("t/logs/today", 4000);
    sized("t/logs/new", 2000);
    sized("t/cache/a/blob", 1000);
    sized("t/src/main.c", 4000);
    EXPECT_EQ(growth({"t"}),
              "+4000  14000 ########.. t/\n"
              "+5000   9000 ########## |- logs/\n"
              "+3000   4000 ######.... |  |- today\n"
              "+2000   2000 ####...... |  `- new\n"
              "+1000   1000 ##........ `- cache/a/blob\n");
    EXPECT_EQ(growth({"--files", "-t2500", "t"}),
              "+4000  14000 ########## t/\n"
              "+3000   4000 ########.. `- logs/today\n");
    EXPECT_EQ(
        call({"--since=scan", "-b", "--json", "t/src"}).out,
        R"({"path":"t/src","depth":0,"type":"directory","size":4000,"inodes":2,"growth":-2000})"
        "\n");
    EXPECT_THAT(growth({"t/cache/a"}), StartsWith("+1000  1000 ########## t/cache/a/\n"));

    ASSERT_EQ(call({"--export=later", "t"}), quiet_success);
    EXPECT_EQ(growth({"--import=later"}), growth({root}));
}

TEST_P(Export, OneNightlyCommandComparesAndThenReplaces) {
    const Result first = call({"--since=scan", "--export=scan", "t"});
    EXPECT_EQ(first.status, 0);
    EXPECT_THAT(first.err, HasSubstr("'scan' does not exist yet"));
    sized("t/new", 500);
    EXPECT_THAT(growth({"--export=scan", "t"}), StartsWith("+500  10500 "));
    EXPECT_THAT(growth({"--export=scan", "t"}), StartsWith("0  10500 "));

    const std::string kept = read_file(dir / "scan");
    dir.directory("t2");
    EXPECT_EQ(call({"--since=scan", "--export=scan", "t2"}),
              (Result{1, "",
                      "du-ac: cannot compare '" + root + "2' with 'scan', which is a scan of '" +
                          root + "'\n"}));
    EXPECT_EQ(read_file(dir / "scan"), kept);
}

}  // namespace
}  // namespace ac::test
