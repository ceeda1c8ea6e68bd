#include "tests/support/random_tree.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <ranges>
#include <utility>

#include "tests/support/every_mode.h"

namespace ac::test {
namespace {

constexpr std::array stems = {
    "a",      "B",     "file",      ".hid",         "two words", "new\nline", "it's",
    "-dash",  "[x,y]", "caf\u00e9", "\u65e5\u672c", "\xff\xfe",  "tab\tx",    "star*",
    "b\\ack", "v1.",   "_",         "c:d"};
constexpr std::array endings = {"", "", "", ".c", ".o", ".tar.gz", "~", ".TXT"};
constexpr std::array<size_t, 7> sizes = {0, 1, 100, 4096, 4097, 20'000, 70'000};
constexpr std::array<mode_t, 5> file_modes = {0644, 0644, 0755, 0600, 04755};
constexpr std::array<mode_t, 5> odd_directory_modes = {0, 0444, 0111, 01777, 02755};

void set_times(const std::string& path, Random& random) {
    constexpr time_t year = 365 * 24 * 3600;
    const auto nanoseconds = [&] { return static_cast<long>(random.below(3) * 333'333'333); };
    const std::array<timespec, 2> times = {
        {{time(nullptr) + year + static_cast<time_t>(random.below(year)), nanoseconds()},
         {1'500'000'000 + static_cast<time_t>(random.below(40) * year / 10), nanoseconds()}}};
    utimensat(AT_FDCWD, path.c_str(), times.data(), AT_SYMLINK_NOFOLLOW);
}

}  // namespace

Random::Random(unsigned seed) {
    const char* chosen = getenv("ANYCALL_TEST_SEED");
    engine_.seed(seed + (chosen != nullptr ? std::stoull(chosen) << 32 : 0));
}

unsigned rounds(unsigned usual) {
    const char* chosen = getenv("ANYCALL_TEST_ROUNDS");
    if (chosen != nullptr) return static_cast<unsigned>(std::stoul(chosen));
    return emulated() ? usual / 8 + 1 : usual;
}

Strings make_random_tree(const TempDir& dir, Random& random, size_t size) {
    Strings all;
    Strings files;
    Strings directories = {""};
    while (all.size() < size) {
        const std::string parent = random.one_in(3) ? directories.back() : random.pick(directories);
        std::string path = parent + random.pick(stems);
        path += std::to_string(all.size()) + random.pick(endings);

        const size_t kind = random.below(20);
        if (kind < 5 && parent.size() < 1000) {
            dir.directory(path);
            directories.push_back(path + "/");
        } else if (kind == 5 && !files.empty()) {
            dir.hard_link(path, random.pick(files));
        } else if (kind == 6 && !all.empty()) {
            dir.symlink(path, dir / random.pick(all));
        } else if (kind == 7 && random.one_in(2)) {
            const Strings targets = {"nowhere", path.substr(parent.size()), "."};
            dir.symlink(path, random.pick(targets));
        } else if (kind == 8 && random.one_in(2)) {
            dir.fifo(path);
        } else {
            dir.file(path, std::string(random.pick(sizes), 'x'), random.pick(file_modes));
            if (kind == 9) std::filesystem::resize_file(dir / path, random.below(size_t{1} << 33));
            files.push_back(path);
        }
        all.push_back(path);
    }

    for (const std::string& path : all) set_times(dir / path, random);
    set_times(dir.path(), random);
    for (const std::string& path : directories | std::views::drop(1) | std::views::reverse) {
        if (random.one_in(10)) chmod((dir / path).c_str(), random.pick(odd_directory_modes));
    }
    return all;
}

void make_deep_tree(const TempDir& dir, const std::string& name, const std::string& part,
                    size_t levels, const std::function<void(int)>& each) {
    dir.directory(name);
    int fd = open((dir / name).c_str(), O_RDONLY);
    for (size_t level = 0; level < levels; level++) {
        if (fd < 0 || mkdirat(fd, part.c_str(), 0755) != 0) throw std::runtime_error(name);
        close(std::exchange(fd, openat(fd, part.c_str(), O_RDONLY)));
        each(fd);
    }
    close(fd);
}

}  // namespace ac::test
