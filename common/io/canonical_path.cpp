#include "common/io/canonical_path.h"

#include <unistd.h>

#include <cerrno>
#include <climits>
#include <filesystem>
#include <set>

namespace ac {
namespace {

// Where a loop of links is cut depends on when one starts to look for it. This matches GNU.
constexpr int links_before_looking = 20;
// A link such as a -> a/b never comes back to the same state.
constexpr int max_links = 1000;

}  // namespace

std::optional<std::string> working_directory() {
    std::error_code error;
    std::string path = std::filesystem::current_path(error);
    errno = error.value();
    return error ? std::nullopt : std::optional(std::move(path));
}

std::string canonical_path(std::string from, std::string_view path) {
    std::string done = std::move(from);
    std::string rest(path);
    std::set<std::pair<std::string, std::string>> seen;
    for (int links = 0; !rest.empty();) {
        if (rest[0] == '/') done.assign(1, '/');
        rest.erase(0, rest.find_first_not_of('/'));
        const std::string name = rest.substr(0, rest.find('/'));
        rest.erase(0, rest.find_first_not_of('/', name.size()));
        if (name == "..") done.resize(std::max<size_t>(done.rfind('/'), 1));
        if (name.empty() || name == "." || name == "..") continue;

        const size_t parent_size = done.size();
        if (!done.ends_with('/')) done += '/';
        done += name;
        char target[PATH_MAX];
        const ssize_t size = readlink(done.c_str(), target, sizeof target);
        if (size <= 0 || ++links > max_links) continue;
        if (links > links_before_looking && !seen.emplace(done, rest).second) continue;
        done.resize(parent_size);
        rest = std::string(target, size).append(rest.empty() ? "" : "/").append(rest);
    }
    return done;
}

}  // namespace ac
