#include "utils/tarx/extract/resolver.h"

#include <climits>

namespace ac::tarx {
namespace {

constexpr unsigned max_links = 40;  // as in the kernel

struct Parts {
    std::string_view parents;
    std::string_view leaf;
};

Parts split(std::string_view name) {
    const std::string_view trimmed = name.substr(0, name.find_last_not_of('/') + 1);
    const size_t start = trimmed.rfind('/') + 1;
    const std::string_view leaf = trimmed.substr(start);
    if (leaf.empty() || leaf == "..") return {name, "."};
    return {name.substr(0, start), leaf};
}

bool may_climb(const std::string& link) {
    return link.starts_with('/') || ("/" + link + "/").find("/../") != std::string::npos;
}

}  // namespace

std::string with_reason(std::string_view what, int error) {
    if (error > 0) return with_cause(what, error);
    return std::string(what) +
           (error == name_leads_outside
                ? ": the name leads outside the target directory, which only -P allows"
                : ": a symbolic link leads outside the target directory; only -P or "
                  "--keep-directory-symlink follows it, and only if it was there before this run. "
                  "Either gives up confinement: the archive can then overwrite any file that such "
                  "a link leads to");
}

Resolver::Resolver(Tree& tree, Directories& directories, const ExtractSettings& settings,
                   uint32_t parent_mode, Announce announce)
    : tree_(tree),
      directories_(directories),
      settings_(settings),
      parent_mode_(parent_mode),
      announce_(std::move(announce)) {}

// Whether anything may be made in NODE, by one who came there that way.
int Resolver::verdict(const Way& way, const Node& node) const {
    if (!node.outside) return way.held_back ? ENOTDIR : 0;
    if (way.planted) return link_leads_outside;
    if (settings_.absolute_names) return 0;
    if (way.left_by_name) return name_leads_outside;
    return settings_.keep_directory_symlink ? 0 : link_leads_outside;
}

// NOLINTBEGIN(misc-no-recursion): max_links bounds it
Found Resolver::climb(const Node& node) {
    if (node.parent != nullptr) return {node.parent};
    if (node.outside) return tree_.system_root();
    if (!tree_.real_target()) return {.error = EACCES};
    const std::string path = *tree_.real_target() + "/";
    Way way = {.left_by_name = true};
    Found found = tree_.system_root();
    for (std::string_view rest = split(path).parents; found.node != nullptr && rest.size() > 1;) {
        const size_t end = rest.find('/', 1);
        found = descend(*found.node, {}, rest.substr(1, end - 1), way, true);
        rest.remove_prefix(end);
    }
    return found;
}

int Resolver::note_link(const Node& link, Way& way) const {
    if (link.planted) {
        way.planted = true;
        if (!settings_.absolute_names && may_climb(link.link)) way.held_back = true;
    }
    return ++way.links > max_links ? ELOOP : 0;
}

Found Resolver::make_parent(Node& node, std::string_view name, std::string_view leaf) {
    announce_(parent_mode_, name);
    const Found made = directories_.make(node, leaf, parent_mode_ | S_IRWXU, name);
    if (made.node != nullptr && (parent_mode_ & S_IRWXU) != S_IRWXU) {
        const uint32_t mode = parent_mode_ | (made.node->mode & S_ISGID);
        directories_.add(*made.node, {std::string(name), {.mode = mode}});
    }
    return made;
}

Found Resolver::descend(Node& node, std::string_view name, std::string_view leaf, Way& way,
                        bool in_link) {
    directories_.use(node);
    const Found found = tree_.look(node, leaf);
    if (found.node == nullptr) {
        if (const int error = verdict(way, node)) return {.error = error};
        if (found.error != ENOENT || !way.makes_parents || in_link) return found;
        return make_parent(node, name, leaf);
    }
    if (!found.node->is_link()) return found;
    if (const int error = note_link(*found.node, way)) return {.error = error};
    return walk(node, found.node->link, way, true);
}

Found Resolver::walk(Node& from, std::string_view path, Way& way, bool in_link) {
    Found found = {&from};
    if (path.starts_with('/')) {
        found = tree_.system_root();
        if (!in_link) way.left_by_name = true;
    }
    for (size_t start = 0; found.node != nullptr && start < path.size();) {
        const size_t end = std::min(path.find('/', start), path.size());
        const std::string_view leaf = path.substr(start, end - start);
        start = end + 1;
        if (leaf == "..") {
            found = climb(*found.node);
            if (!in_link && found.node != nullptr && found.node->outside) way.left_by_name = true;
        } else if (!leaf.empty()) {
            found = descend(*found.node, path.substr(0, end), leaf, way, in_link);
        }
    }
    return found;
}
// NOLINTEND(misc-no-recursion)

Spot Resolver::locate(Node& from, std::string_view name, Way& way, bool in_link) {
    if (name.size() >= PATH_MAX) return {.error = ENAMETOOLONG};
    if (name.empty()) return {.error = ENOENT};
    const Parts parts = split(name);
    const Found found = walk(from, parts.parents, way, in_link);
    if (found.node != nullptr) directories_.use(*found.node);
    return {found.node, parts.leaf, found.error};
}

Spot Resolver::checked(Spot spot, const Way& way) const {
    const int error = spot.directory != nullptr ? verdict(way, *spot.directory) : spot.error;
    return error != 0 ? Spot{.error = error} : spot;
}

Spot Resolver::make_way(std::string_view name) {
    const Parts parts = split(name);
    if (last_directory_ != nullptr && last_generation_ == tree_.generation() &&
        parts.parents == last_parents_ && name.size() < PATH_MAX) {
        directories_.use(*last_directory_);
        return {last_directory_, parts.leaf};
    }
    Way way = {.makes_parents = true};
    const Spot spot = checked(locate(tree_.target(), name, way, false), way);
    last_parents_ = parts.parents;
    last_directory_ = spot.directory;
    last_generation_ = tree_.generation();
    return spot;
}

Spot Resolver::find(std::string_view name) {
    Way way;
    return checked(locate(tree_.target(), name, way, false), way);
}

Spot Resolver::find_through_link(std::string_view name) {
    Way way;
    Spot spot = locate(tree_.target(), name, way, false);
    while (spot.directory != nullptr) {
        const Node* link = tree_.look(*spot.directory, spot.leaf).node;
        if (link == nullptr || !link->is_link()) break;
        if (const int error = note_link(*link, way)) return {.error = error};
        spot = locate(*spot.directory, link->link, way, true);
    }
    spot.leaf = followed_leaf_ = std::string(spot.leaf);
    return checked(spot, way);
}

Found Resolver::find_directory(std::string_view name) {
    Way way;
    const Found found = walk(tree_.target(), name, way, false);
    const Spot spot = checked({found.node, ".", found.error}, way);
    return {spot.directory, spot.error};
}

}  // namespace ac::tarx
