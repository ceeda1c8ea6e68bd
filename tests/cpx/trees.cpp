#include "tests/cpx/trees.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <ranges>
#include <sstream>

#include "tests/support/acl.h"

namespace ac::test {
namespace {

constexpr std::array names = {"a", "b", "c", "d", "A", "a~", "b.~1~", "it's \xff"};
constexpr std::array<mode_t, 12> file_modes = {0644, 0644, 0644, 0644,  0755,  0600,
                                               0666, 0444, 0200, 04755, 02751, 01640};
constexpr std::array<mode_t, 16> directory_modes = {0755, 0755, 0755,  0755, 0755, 0755,
                                                    0777, 0777, 0700,  0555, 0311, 0644,
                                                    0750, 0775, 01777, 02775};
constexpr std::array<size_t, 6> sizes = {0, 1, 30, 100, 5000, 140'000};

// Where it has data, and a hash of that.
std::string describe_data(const std::string& path) {
    const int fd = open(path.c_str(), O_RDONLY);
    std::ostringstream text;
    for (off_t start = 0, end = 0; (start = lseek(fd, end, SEEK_DATA)) >= 0;) {
        end = lseek(fd, start, SEEK_HOLE);
        std::string data(end - start, '\0');
        data.resize(std::max<ssize_t>(pread(fd, data.data(), data.size(), start), 0));
        text << ' ' << start << '-' << end << ':' << std::hash<std::string>()(data) % 100'000'000;
    }
    close(fd);
    return text.str();
}

std::string describe_attributes(const std::string& path) {
    std::array<char, 1024> list{};
    std::map<std::string, std::string> all;
    const ssize_t size = llistxattr(path.c_str(), list.data(), list.size());
    for (ssize_t at = 0; at < size; at += std::ssize(std::string_view(&list[at])) + 1) {
        std::string& value = all[&list[at]] = std::string(1024, '\0');
        value.resize(lgetxattr(path.c_str(), &list[at], value.data(), value.size()));
    }
    std::ostringstream text;
    for (const auto& [name, value] : all) {
        text << ' ' << name << '=' << std::hash<std::string>()(value) % 10'000;
    }
    return text.str();
}

void make_file(const std::string& path, Random& random, const TreeKind& kind) {
    const int fd = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL, 0600);
    const auto byte = static_cast<char>(random.below(20) + (kind.attributes ? 1 : 0));
    const std::string data(random.pick(sizes), byte);
    const bool has_holes = random.one_in(8);
    std::ignore = pwrite(fd, data.data(), data.size(), has_holes && random.one_in(2) ? 200'000 : 0);
    if (has_holes && random.one_in(2)) std::ignore = ftruncate(fd, 600'000);
    close(fd);
}

void set_attributes(const std::string& path, Random& random) {
    const auto set = [&](const char* name, const void* value, size_t size) {
        if (random.one_in(5)) lsetxattr(path.c_str(), name, value, size, 0);
    };
    set("user.one", "1", random.below(2));
    set("trusted.two", "22", 2);
    set("security.selinux", "a:b:c", 6);
    set("system.posix_acl_access", posix_acl, sizeof posix_acl);
    auto searchable = std::to_array(posix_acl);
    searchable[1] |= 0x10000;
    set("system.posix_acl_default", searchable.data(), sizeof searchable);
}

void set_metadata(const std::string& path, Random& random, const TreeKind& kind) {
    const auto type = std::filesystem::symlink_status(path).type();
    const uid_t user = random.one_in(8) ? 0 : nobody;
    std::ignore = lchown(path.c_str(), user, random.one_in(6) ? 7 : nobody);
    const mode_t mask = kind.attributes ? ACCESSPERMS : ALLPERMS;
    if (type == std::filesystem::file_type::directory) {
        chmod(path.c_str(), random.pick(directory_modes) & mask);
    } else if (type != std::filesystem::file_type::symlink) {
        chmod(path.c_str(), random.pick(file_modes) & mask);
    }
    if (kind.attributes) set_attributes(path, random);
    const std::array<timespec, 2> times = {
        {{4'000'000'000, 0},
         {1'500'000'000 + static_cast<time_t>(random.below(3)), random.one_in(2) ? 0 : 123}}};
    utimensat(AT_FDCWD, path.c_str(), times.data(), AT_SYMLINK_NOFOLLOW);
}

}  // namespace

Strings manifest(const std::string& directory) {
    Strings paths;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(
             directory, std::filesystem::directory_options::skip_permission_denied)) {
        paths.push_back(entry.path());
    }
    std::ranges::sort(paths);
    std::map<std::pair<dev_t, ino_t>, std::string> first_names;
    for (std::string& path : paths) {
        const std::string name = path.substr(directory.size() + 1);
        struct stat status{};
        lstat(path.c_str(), &status);
        std::ostringstream line;
        line << name << ' ' << std::oct << status.st_mode << std::dec << ' ' << status.st_uid << ':'
             << status.st_gid << ' ' << status.st_rdev;
        if (status.st_mtime < time(nullptr) - 3600) {
            line << ' ' << status.st_mtime << '.' << status.st_mtim.tv_nsec;
        }
        if (status.st_atime > time(nullptr) + 3600) line << " accessed " << status.st_atime;
        if (S_ISREG(status.st_mode)) line << " size " << status.st_size << describe_data(path);
        if (S_ISLNK(status.st_mode)) line << " -> " << std::filesystem::read_symlink(path);
        const auto [first, is_new] = first_names.try_emplace({status.st_dev, status.st_ino}, name);
        if (!is_new) line << " = " << first->second;
        path = line.str() + describe_attributes(path);
    }
    return paths;
}

Strings make_colliding_tree(const std::string& root, Random& random, const TreeKind& kind) {
    mkdir(root.c_str(), 0777);
    chmod(root.c_str(), 0777);
    Strings all;
    Strings files;
    Strings directories = {""};
    for (size_t attempt = 0; attempt < kind.size; attempt++) {
        std::string name = random.pick(directories);
        name += names[random.below(random.one_in(3) ? names.size() : 4)];
        if (kind.size > 100 && !random.one_in(8)) name += std::to_string(attempt);
        if (std::ranges::count(all, name) > 0) continue;
        const std::string path = root + "/" + name;
        const size_t type = random.below(kind.size > 100 ? 60 : 20);
        if (type < 6) {
            mkdir(path.c_str(), 0700);
            directories.push_back(name + "/");
        } else if (type < 9) {
            const Strings ways = {"", "", "", "../", "../../s/", "../s/", "../t/", "a/"};
            std::string text = random.pick(ways);
            text += names[random.below(4)];
            std::filesystem::create_symlink(random.one_in(12) ? "." : text, path);
        } else if (type < 11 && !files.empty()) {
            std::ignore = link((root + "/" + random.pick(files)).c_str(), path.c_str());
        } else if (type == 11 && random.one_in(2)) {
            // Unlike a FIFO, neither makes an open wait.
            const bool is_device = random.one_in(2) && geteuid() == 0;
            mknod(path.c_str(), is_device ? S_IFCHR : S_IFSOCK, makedev(1, 3));
        } else {
            make_file(path, random, kind);
        }
        if (type >= 6) files.push_back(name);
        all.push_back(name);
    }
    for (const std::string& name : all | std::views::reverse) {
        set_metadata(root + "/" + name, random, kind);
    }
    return all;
}

Strings random_cp_options(Random& random) {
    std::istringstream words(
        "-a -d -f -f -i -H -L -P -l -s -n -p -u -u -x -b -b --backup=numbered --backup=simple "
        "-S.old --update=none --update=none-fail --update=all --remove-destination "
        "--attributes-only --copy-contents --keep-directory-symlink --strip-trailing-slashes "
        "--sparse=always --sparse=never --reflink=never --reflink --preserve=links --preserve=all "
        "--preserve=mode --preserve=ownership --preserve=timestamps --no-preserve=mode "
        "--no-preserve=links,ownership --no-preserve=all");
    const Strings all(std::istream_iterator<std::string>(words), {});
    Strings options;
    if (!random.one_in(5)) options.emplace_back(random.one_in(2) ? "-r" : "-a");
    if (!random.one_in(5)) options.emplace_back("-v");
    for (size_t count = random.below(5); count > 0; count--) options.push_back(random.pick(all));
    return options;
}

std::string difference(const Strings& expected, const Strings& got) {
    std::string text;
    for (const std::string& line : expected) {
        if (std::ranges::count(got, line) == 0) text += "- " + line + "\n";
    }
    for (const std::string& line : got) {
        if (std::ranges::count(expected, line) == 0) text += "+ " + line + "\n";
    }
    return text;
}

}  // namespace ac::test
