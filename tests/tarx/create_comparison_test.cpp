// New archives beside GNU tar's: the same bytes, listing, messages and exit status.
#include <fcntl.h>
#include <sys/xattr.h>

#include <filesystem>
#include <regex>

#include "tests/tarx/fixture.h"

namespace ac::test {
namespace {

class CreateComparison : public TarxTest {
  protected:
    // OWN are options for tarx alone, and PREFIX starts the command that runs GNU tar.
    testing::AssertionResult creates_as_gnu(const Strings& arguments, bool unprivileged = false,
                                            const Strings& own = {},
                                            const Strings& prefix = {}) const {
        Command ours = command(own + Strings{"-cf", "-"} + arguments);
        ours.unprivileged = unprivileged;
        ours.called_as = "tar";
        ours.directory = dir.path();
        Command gnu = ours;
        gnu.called_as.clear();
        gnu.argv = prefix + Strings{"tar", "-cf", "-"} + arguments;
        Result expected = run(gnu);
        // It says this of the name of an extended header.
        static const std::regex spurious("tar: Removing leading `..' from member names\n");
        expected.err = std::regex_replace(expected.err, spurious, "");
        const Result got = run(ours);
        if (got == expected) return testing::AssertionSuccess();

        auto failure = testing::AssertionFailure() << testing::PrintToString(arguments);
        const auto show = [&](const std::string& one, const std::string& other, size_t unit) {
            const size_t at = std::ranges::mismatch(one, other).in1 - one.begin();
            for (const std::string* text : {&one, &other}) {
                const std::string part = text->substr(at - std::min(at, unit), 2 * unit);
                failure << "\n" << std::regex_replace(part, std::regex(R"(\x00+)"), "~");
            }
        };
        failure << "\nGNU's status is " << expected.status << ", ours " << got.status;
        if (got.out != expected.out) show(expected.out, got.out, 512);
        if (got.err != expected.err) show(expected.err, got.err, 200);
        return failure;
    }

    Strings make_tree(Random& random) const;
};
IN_EVERY_MODE(CreateComparison, false);

// The usual awkward tree, and what matters only to tar.
Strings CreateComparison::make_tree(Random& random) const {
    Strings paths = make_random_tree(dir, random, 70);
    const auto directory = [&] {
        const std::string& path = random.pick(paths);
        return path.substr(0, path.rfind('/') + 1);
    };
    for (const std::string& path : paths) {
        std::error_code no_access;
        const std::string file = dir / path;
        if (!is_regular_file(std::filesystem::symlink_status(file, no_access))) continue;
        if (random.one_in(4)) lsetxattr(file.c_str(), "user.a=%", "\0b", random.below(3), 0);
        if (geteuid() == 0 && random.one_in(8)) {
            EXPECT_EQ(chown(file.c_str(), random.pick(std::array{1U, 77777U, 3000000U}), 2), 0);
        }
        if (std::filesystem::file_size(file) < 100'000) continue;
        const int fd = open(file.c_str(), O_WRONLY);
        EXPECT_EQ(ftruncate(fd, static_cast<off_t>(random.below(900'000))), 0);
        for (size_t count = random.below(40); count > 0; count--) {
            EXPECT_EQ(pwrite(fd, "data", 4, static_cast<off_t>(random.below(900'000))), 4);
        }
        close(fd);
    }
    for (int round = 0; round < 4; round++) {
        // Only root can add to all of the directories.
        const std::string in = geteuid() == 0 ? directory() : "";
        const std::string stem = in + std::to_string(round);
        const auto near = [&](size_t limit, size_t used) {
            return std::string(std::max(limit - 3 + random.below(6), used + 1) - used, 'n');
        };
        dir.file(stem + near(100, stem.size()), noise(random.below(600'000) >> 3 * round));
        dir.file(
            stem + "d" + near(random.one_in(2) ? 99 : 155, stem.size() + 1) + "/" + near(100, 0),
            "");
        dir.symlink(stem + "l", near(100, 0));
        dir.file(in + random.pick(Strings{"TAG", "CACHEDIR.TAG", ".git", ".gitignore", "IGNORE"}),
                 "Signature: 8a477f597d28d172789f06886806bc55\n# *\n*.o\n *1\n");
    }
    // Reading a file changes no access time that lies ahead.
    shell(
        "set +e; setfacl -m u:daemon:r,g:77777:rw ./*.c; setfacl -dm u:1:r ./*/; "
        "find . -exec touch -ahd '1 year' {} +");
    return paths;
}

Strings random_options(Random& random) {
    static const std::vector<Strings> any_format = {
        {"--sort=name"},
        {"--sort=inode"},
        {"-v"},
        {"-vv"},
        {"-vv", "--show-transformed-names"},
        {"--mtime=@1600000000.5"},
        {"--mtime=2020-02-02 02:02", "--clamp-mtime"},
        {"--mtime=@-1"},
        {"--owner=daemon"},
        {"--owner=nosuch", "--group=7"},
        {"--group=caf\xc3\xa9:3000000"},
        {"--mode=go-rwx,u+X"},
        {"--mode=+w,a-s"},
        {"--mod=640"},
        {"--numeric-owner"},
        {"--transform=s,^,top/,"},
        {"--transform=s,[0-9],<&>,gS"},
        {"--transform=s,.*/,,H"},
        {"--hard-dereference"},
        {"--one-file-system"},
        {"--ignore-failed-read"},
        {"-P"},
        {"-b3"},
        {"--exclude=*.o"},
        {"--anchored", "--exclude=./*1"},
        {"--exclude-vcs"},
        {"--exclude-backups"},
        {"--exclude-caches"},
        {"--exclude-caches-under"},
        {"--exclude-caches-all"},
        {"--exclude-vcs-ignores"},
        {"--exclude-ignore-recursive=IGNORE"},
        {"--no-recursion"},
        {"--exclude-tag=TAG"},
        {"--exclude-tag-under=TAG"},
        {"--exclude-tag-all=TAG"},
        {"--warning=no-cachedir", "--warning=no-failed-read"}};
    static const std::vector<Strings> pax_only = {
        {"--xattrs"},
        {"--acls"},
        {"--selinux"},
        {"--xattrs-exclude=user.*", "--acls"},
        {"--pax-option=delete=?time,exthdr.name=%d/P/%f"},
        {"--sparse-version=0.0"},
        {"--pax-option=a=b,c:=d,mtime:=5,exthdr.mtime=7,globexthdr.mtime=9"}};

    const std::string format =
        random.pick(Strings{"gnu", "gnu", "oldgnu", "ustar", "v7", "pax", "pax"});
    Strings options = {"--format=" + format};
    for (size_t count = random.below(5); count > 0; count--) {
        options =
            options + random.pick(format == "pax" && random.one_in(2) ? pax_only : any_format);
    }
    if (format.ends_with("gnu") && random.one_in(2)) {
        options.push_back(random.pick(Strings{"-S", "--hole-detection=raw"}));
    }
    if (random.one_in(10))
        options.push_back(random.pick(Strings{"--newer-mtime=2019-06-01", "-N2019-06-01"}));
    // GNU names the date in every --mtime.
    const auto is_time = [](const std::string& one) { return one.starts_with("--mtime"); };
    return std::ranges::count_if(options, is_time) > 1 ? random_options(random) : options;
}

TEST_P(CreateComparison, RandomTreesAndOptions) {
    for (unsigned seed = 0; seed < rounds(3); seed++) {
        Random random(seed);
        ASSERT_EQ(shell("chmod -R u+rwX .; find . -mindepth 1 -delete"), Result());
        const Strings paths = make_tree(random);
        for (int round = 0; round < (emulated() ? 8 : 20); round++) {
            Strings names = {"."};
            if (random.one_in(3)) {
                const std::string self =
                    "../" + std::filesystem::path(dir.path()).filename().string();
                names = Strings{"./" + random.pick(paths), dir / random.pick(paths), "absent"} +
                        Strings{self + "/", "--exclude=*.c", "-C", self,
                                "--add-file=" + random.pick(paths)};
            }
            const Strings threads = {"--threads=" + std::to_string(1 + random.below(4))};
            ASSERT_TRUE(creates_as_gnu(random_options(random) + names, random.one_in(3), threads))
                << "seed " << seed;
        }
    }
}

TEST_P(CreateComparison, SparseFilesInEachPaxVersion) {
    if (run({.argv = {"unshare", "-pf", "true"}}).status != 0) {
        GTEST_SKIP() << "GNU's names for them hold its process id, and only root can make that 1";
    }
    const std::string far = std::string(99, 'd') + "/far";
    dir.hole("empty", 10'000);
    dir.hole("\xc3\xa9", 1);
    dir.hole(far, uint64_t{9} << 30);
    ASSERT_EQ(shell("echo x | tee -a d*/far >> \xc3\xa9"), Result());
    for (const std::string version : {"0.0", "0.1", "1.0"}) {
        EXPECT_TRUE(
            creates_as_gnu({"--pax-option=delete=atime", "--sparse-version=" + version, "."}, false,
                           {}, {"unshare", "-pf"}));
    }
    EXPECT_TRUE(creates_as_gnu({"-S", "."}));
}

TEST_P(CreateComparison, LinksListsAndMisplacedOptions) {
    ASSERT_EQ(shell(R"(mkdir -p d/e o; echo a > d/f; ln d/f o/hard; mkfifo d/p; ln d/p d/q
        ln -s ../o d/dir; ln -s f d/file; ln -s none d/broken; touch -d @9999999999 o/late
        printf 'd/f\n-C d\n--no-recursion\n.\n--recursion\ne\n' > list; printf 'd/f\0-C\0' > nul
        printf 'syntax: glob\nf\nsyntax: regexp\nf.le$\n' > d/.hgignore
        printf '*a*\n!late\n' > o/.bzrignore; touch none)"),
              Result());
    for (const Strings& arguments : std::vector<Strings>{
             {"-hv", "d", "o", "d/broken"},
             {"-l", "d/f"},
             {"-vT", "list"},
             {"--null", "-T", "nul"},
             {"-T", "none"},
             {"d", "--exclude=f", "--no-recursion", "-C", "o"},
             {"-o", "d", "o"},
             {"-vN", "./o/late", "."},
             {"--exclude-vcs-ignores", "."},
             {"--posix", "--pax-option=delete=?time", "--no-recursion", "/", "/etc", "d/../o"},
             {"--pax-option=delete=?time,globexthdr.mtime={@9},a={2020-01-01}", "d"},
             {"d//", "d/f/", ""}}) {
        EXPECT_TRUE(creates_as_gnu(arguments));
    }
}

}  // namespace
}  // namespace ac::test
