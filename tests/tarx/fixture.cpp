#include "tests/tarx/fixture.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>

#include <filesystem>
#include <set>
#include <sstream>

namespace ac::test {
namespace {

std::string attributes_of(const std::string& path) {
    static char buffer[64 * 1024];
    std::set<std::string> names;
    const ssize_t size = llistxattr(path.c_str(), buffer, sizeof buffer);
    for (ssize_t at = 0; at < size; at += static_cast<ssize_t>(strlen(&buffer[at])) + 1) {
        names.emplace(&buffer[at]);
    }
    std::string text;
    for (const std::string& name : names) {
        const ssize_t length = lgetxattr(path.c_str(), name.c_str(), buffer, sizeof buffer);
        text += " " + name + "=";
        text += testing::PrintToString(std::string(buffer, std::max<ssize_t>(length, 0)));
    }
    return text;
}

// NOLINTNEXTLINE(misc-no-recursion)
void describe(const std::string& path, const std::string& name, Strings& lines) {
    struct stat status{};
    if (lstat(path.c_str(), &status) != 0) return lines.push_back(name + " is missing");
    std::ostringstream line;
    line << name << ' ' << std::oct << status.st_mode << std::dec << ' ' << status.st_uid << ':'
         << status.st_gid << " links " << status.st_nlink << " device " << status.st_rdev << ' ';
    if (std::abs(status.st_mtime - time(nullptr)) < 3600) {
        line << "now";
    } else {
        line << status.st_mtime << '.' << status.st_mtim.tv_nsec;
    }
    line << attributes_of(path);
    if (geteuid() != 0 && !S_ISLNK(status.st_mode)) chmod(path.c_str(), status.st_mode | S_IRWXU);
    if (S_ISLNK(status.st_mode)) line << " -> " << std::filesystem::read_symlink(path);
    if (S_ISREG(status.st_mode)) {
        line << " size " << status.st_size << " blocks " << status.st_blocks << " hash "
             << std::hash<std::string>()(read_file(path));
    }
    lines.push_back(line.str());
    if (!S_ISDIR(status.st_mode)) return;
    for (const auto& entry : std::filesystem::directory_iterator(path)) {
        describe(entry.path(), name + "/" + entry.path().filename().string(), lines);
    }
}

std::string only_in(const Strings& these, const Strings& others, const std::string& mark) {
    std::string text;
    for (const std::string& line : these) {
        if (!std::ranges::binary_search(others, line)) text += "\n" + mark + line;
    }
    return text.substr(0, 4000);
}

}  // namespace

Strings manifest(const std::string& path) {
    Strings lines;
    describe(path, ".", lines);
    std::ranges::sort(lines);
    return lines;
}

std::string noise(size_t size, unsigned seed) {
    std::mt19937_64 engine(seed);
    std::string bytes(size + 8, '\0');
    for (size_t at = 0; at < size; at += 8) {
        const uint64_t word = engine();
        memcpy(&bytes[at], &word, 8);
    }
    bytes.resize(size);
    return bytes;
}

testing::AssertionResult TarxTest::same_as_gnu(const Trial& trial) const {
    const TempDir place(memory_directory());
    place.file("a.tar", trial.archive);
    const auto attempt = [&](const std::string& side, Command command) {
        place.directory(side);
        command.directory = place / side;
        command.unprivileged = trial.unprivileged;
        command.called_as = "tar";
        if (trial.unprivileged && geteuid() == 0) {
            EXPECT_EQ(chown(command.directory.c_str(), nobody, nobody), 0);
        }
        if (!trial.before.empty()) {
            EXPECT_EQ(run({.argv = {"sh", "-ec", trial.before},
                           .directory = command.directory,
                           .unprivileged = trial.unprivileged}),
                      Result());
        }
        Result result = run(command);
        if (!trial.same_words) result.err.clear();
        return result;
    };
    // Without it GNU sets a directory's metadata too early if the archive comes back to it.
    const Result expected =
        attempt("gnu", {.argv = Strings{"tar"} + trial.arguments,
                        .environment = {"TAR_OPTIONS=--delay-directory-restore"}});
    // GNU's would refuse this, so a command that is handed over to it cannot pass.
    Command own = command(trial.arguments + trial.own_options);
    own.environment.push_back("TAR_OPTIONS=--mode=" + GetParam());
    const Result got = attempt("ours", own);
    const Strings theirs = manifest(place / "gnu");
    const Strings ours = manifest(place / "ours");
    if (got == expected && ours == theirs) return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << testing::PrintToString(trial.arguments + trial.own_options)
           << (trial.unprivileged ? " unprivileged" : "") << "\nGNU: " << expected
           << "\nours: " << got << only_in(theirs, ours, "GNU:  ")
           << only_in(ours, theirs, "ours: ");
}

bool TarxTest::has_user_attributes() const {
    return getxattr(dir.path().c_str(), "user.a", nullptr, 0) >= 0 || errno != EOPNOTSUPP;
}

Result TarxTest::extract(const std::string& archive, const Strings& options) const {
    dir.directory("out");
    return call(Strings{"-x", "-C", "out"} + options, archive);
}

Result TarxTest::shell(const std::string& script) const {
    Command ours = command({});
    ours.argv = Strings{"sh", "-ec", script, "sh"} + ours.argv;
    return run(ours);
}

}  // namespace ac::test
