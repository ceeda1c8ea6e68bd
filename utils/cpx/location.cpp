#include "utils/cpx/location.h"

#include <ranges>
#include <vector>

#include "common/format/quote.h"
#include "common/fs/path.h"

namespace ac::cpx {

std::string_view without_trailing_slashes(std::string_view path) {
    while (path.size() > 1 && path.back() == '/') path.remove_suffix(1);
    return path;
}

std::string_view leading_part(std::string_view path) {
    path = without_trailing_slashes(path);
    return path.substr(0, path.rfind('/') + 1);
}

std::string path_in(std::string_view directory, std::string_view name) {
    std::string path(without_trailing_slashes(directory));
    if (!name.starts_with('/')) return fs::join_path(path, name);
    if (path == "/") path += '.';
    return path += name;
}

std::string Location::path() const {
    std::vector<const Location*> way;
    const Location* top = this;
    for (; top->parent != nullptr; top = top->parent) way.push_back(top);
    std::string path(way.empty() ? top->operand : without_trailing_slashes(top->operand));
    for (const Location* step : way | std::views::reverse) fs::append_component(path, step->name);
    return path;
}

std::string Location::quoted() const { return quote_name(path()); }

Location Location::sibling(std::string_view last) const {
    return {directory, std::string(leading_part(name)).append(last), parent,
            std::string(leading_part(operand)).append(last)};
}

bool Location::stat_parent(Stat& status, bool follow) const {
    const std::string path(without_trailing_slashes(leading_part(name)));
    const int flags = AT_EMPTY_PATH | (follow ? 0 : AT_SYMLINK_NOFOLLOW);
    return fstatat(directory, path.c_str(), &status, flags) == 0;
}

static bool have_same_name_and_parent(const Location& one, const Location& other, bool follow) {
    Stat first{};
    Stat second{};
    return fs::last_component(one.name) == fs::last_component(other.name) &&
           one.stat_parent(first, follow) && other.stat_parent(second, follow) &&
           id_of(first) == id_of(second);
}

bool is_same_entry(const Location& one, const Location& other) {
    return have_same_name_and_parent(one, other, true);
}

bool is_same_mention(const Location& one, const Location& other) {
    return have_same_name_and_parent(one, other, false);
}

}  // namespace ac::cpx
