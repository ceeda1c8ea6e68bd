#include "common/fs/git/repository.h"

#include <fcntl.h>
#include <strings.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>

#include "common/fs/git/config.h"
#include "common/fs/git/index.h"
#include "common/io/descriptors.h"

namespace ac::fs {
namespace {

// An index of ten million files is about this large.
constexpr off_t max_file_bytes = 1 << 30;
constexpr unsigned max_includes = 3;

std::string variable(const char* name, const std::string& otherwise = "") {
    const char* value = getenv(name);
    return value != nullptr && *value != '\0' ? value : otherwise;
}

// PATH as a file in PREFIX means it.
std::string from(const std::string& prefix, const std::string& path) {
    if (path.starts_with("~/")) return variable("HOME") + path.substr(1);
    return path.starts_with('/') ? path : prefix + path;
}

std::string without_newline(const std::string& line) {
    return line.substr(0, line.find_last_not_of("\r\n") + 1);
}

bool is_true(const std::string& value) {
    return std::ranges::none_of(std::array{"false", "no", "off", "0", ""}, [&](const char* word) {
        return strcasecmp(value.c_str(), word) == 0;
    });
}

}  // namespace

std::string read_regular_file(int directory, const std::string& path, bool follow) {
    struct stat status{};
    std::string content;
    if (fstatat(directory, path.c_str(), &status, follow ? 0 : AT_SYMLINK_NOFOLLOW) != 0 ||
        !S_ISREG(status.st_mode) || status.st_size == 0 || status.st_size > max_file_bytes) {
        return content;
    }
    const UniqueFd file(
        openat(directory, path.c_str(),
               O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC | (follow ? 0 : O_NOFOLLOW)));
    if (!file || read_all(file.get(), content) != 0) content.clear();
    return content;
}

std::shared_ptr<const GitRepository> GitRepository::at(int directory, const std::string& prefix) {
    std::string git_dir = prefix + ".git";
    struct stat status{};
    if (fstatat(directory, git_dir.c_str(), &status, 0) != 0) return nullptr;
    // That of a submodule or a second work tree lies elsewhere.
    constexpr std::string_view pointer = "gitdir: ";
    if (const std::string text =
            S_ISREG(status.st_mode) ? read_regular_file(directory, git_dir) : "";
        text.starts_with(pointer)) {
        git_dir = from(prefix, without_newline(text.substr(pointer.size())));
    }
    if (fstatat(directory, (git_dir + "/HEAD").c_str(), &status, AT_SYMLINK_NOFOLLOW) != 0)
        return nullptr;
    return std::make_shared<const GitRepository>(directory, prefix, git_dir + "/");
}

GitRepository::GitRepository() {
    read_user_config();
    rules_ = {read_regular_file(AT_FDCWD, from("", excludes_file_)), ignores_case_};
}

GitRepository::GitRepository(int directory, const std::string& top, const std::string& git_dir) {
    const std::string common = without_newline(read_regular_file(directory, git_dir + "commondir"));
    const std::string common_dir = common.empty() ? git_dir : from(git_dir, common) + "/";
    read_user_config();
    read_config(directory, common_dir + "config");
    rules_ = {read_regular_file(directory, from(top, excludes_file_)), ignores_case_};
    rules_.add_file(read_regular_file(directory, common_dir + "info/exclude"));
    read_index(directory, git_dir);
}

void GitRepository::read_user_config() {
    const std::string settings =
        variable("XDG_CONFIG_HOME", variable("HOME") + "/.config") + "/git/";
    excludes_file_ = settings + "ignore";
    if (!is_true(variable("GIT_CONFIG_NOSYSTEM")))
        read_config(AT_FDCWD, variable("GIT_CONFIG_SYSTEM", "/etc/gitconfig"));
    read_config(AT_FDCWD, variable("GIT_CONFIG_GLOBAL", settings + "config"));
    read_config(AT_FDCWD, variable("GIT_CONFIG_GLOBAL", variable("HOME") + "/.gitconfig"));
}

// NOLINTNEXTLINE(misc-no-recursion): max_includes bounds it
void GitRepository::read_config(int directory, const std::string& path, unsigned depth) {
    for (const auto& [key, value] : parse_git_config(read_regular_file(directory, path))) {
        if (key == "core.excludesfile") excludes_file_ = value;
        if (key == "core.ignorecase") ignores_case_ = is_true(value);
        if (key == "extensions.objectformat" && value == "sha256") hash_bytes_ = 32;
        if (key == "include.path" && depth < max_includes) {
            read_config(directory, from(path.substr(0, path.rfind('/') + 1), value), depth + 1);
        }
    }
}

void GitRepository::read_index(int directory, const std::string& git_dir) {
    const std::string rest =
        append_index_paths(read_regular_file(directory, git_dir + "index"), hash_bytes_, tracked_);
    if (!rest.empty())
        append_index_paths(read_regular_file(directory, git_dir + rest), hash_bytes_, tracked_);
    if (!std::ranges::is_sorted(tracked_)) std::ranges::sort(tracked_);
}

bool GitRepository::tracks(std::string_view path) const {
    if (std::ranges::binary_search(tracked_, path, std::less())) return true;
    const std::string inside = std::string(path) + "/";
    const auto next = std::ranges::lower_bound(tracked_, inside);
    return next != tracked_.end() && next->starts_with(inside);
}

}  // namespace ac::fs
