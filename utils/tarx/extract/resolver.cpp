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

// Whether anything may be made in NODE, given how it was reached.
int Resolver::confinement_error(const ResolveState& state, const Node& node) const {
    if (!node.outside) return state.via_delayed_link ? ENOTDIR : 0;
    if (state.via_our_link) return link_leads_outside;
    if (settings_.absolute_names) return 0;
    if (state.left_by_name) return name_leads_outside;
    return settings_.keep_directory_symlink ? 0 : link_leads_outside;
}

// NOLINTBEGIN(misc-no-recursion): max_links bounds it
LookupResult Resolver::climb(Node& node, bool in_root) {
    if (node.parent != nullptr) return {node.parent};
    if (in_root) return {&node};
    if (node.outside) return tree_.system_root();
    if (!tree_.real_target()) return {.error = EACCES};
    const std::string path = *tree_.real_target() + "/";
    ResolveState state = {.left_by_name = true};
    LookupResult found = tree_.system_root();
    for (std::string_view rest = split(path).parents; found.node != nullptr && rest.size() > 1;) {
        const size_t end = rest.find('/', 1);
        found = descend(*found.node, {}, rest.substr(1, end - 1), state, true);
        rest.remove_prefix(end);
    }
    return found;
}

int Resolver::note_link(const Node& link, ResolveState& state) const {
    if (link.created_by_us && !state.in_root) {
        state.via_our_link = true;
        if (!settings_.absolute_names && may_climb(link.link)) state.via_delayed_link = true;
    }
    return ++state.links > max_links ? ELOOP : 0;
}

LookupResult Resolver::make_parent(Node& node, std::string_view name, std::string_view leaf) {
    announce_(parent_mode_, name);
    const LookupResult made = directories_.make(node, leaf, parent_mode_ | S_IRWXU, name);
    if (made.node != nullptr && (parent_mode_ & S_IRWXU) != S_IRWXU) {
        const uint32_t mode = parent_mode_ | (made.node->mode & S_ISGID);
        directories_.add(*made.node, {std::string(name), {.mode = mode}});
    }
    return made;
}

LookupResult Resolver::descend(Node& node, std::string_view name, std::string_view leaf,
                               ResolveState& state, bool in_link) {
    directories_.use(node);
    const LookupResult found = tree_.lookup(node, leaf);
    if (found.node == nullptr) {
        if (const int error = confinement_error(state, node)) return {.error = error};
        if (found.error != ENOENT || !state.makes_parents || (in_link && !state.in_root))
            return found;
        return make_parent(node, name, leaf);
    }
    if (!found.node->is_link()) return found;
    if (const int error = note_link(*found.node, state)) return {.error = error};
    return walk(node, found.node->link, state, true);
}

LookupResult Resolver::walk(Node& from, std::string_view path, ResolveState& state, bool in_link) {
    LookupResult found = {&from};
    if (path.starts_with('/')) {
        found = state.in_root ? LookupResult{&tree_.target()} : tree_.system_root();
        if (!in_link) state.left_by_name = true;
    }
    for (size_t start = 0; found.node != nullptr && start < path.size();) {
        const size_t end = std::min(path.find('/', start), path.size());
        const std::string_view leaf = path.substr(start, end - start);
        start = end + 1;
        if (leaf == "..") {
            found = climb(*found.node, state.in_root);
            if (!in_link && found.node != nullptr && found.node->outside) state.left_by_name = true;
        } else if (!leaf.empty()) {
            found = descend(*found.node, path.substr(0, end), leaf, state, in_link);
        }
    }
    return found;
}
// NOLINTEND(misc-no-recursion)

ResolvedName Resolver::locate(Node& from, std::string_view name, ResolveState& state,
                              bool in_link) {
    if (name.size() >= PATH_MAX) return {.error = ENAMETOOLONG};
    if (name.empty()) return {.error = ENOENT};
    const Parts parts = split(name);
    const LookupResult found = walk(from, parts.parents, state, in_link);
    if (found.node != nullptr) directories_.use(*found.node);
    return {found.node, parts.leaf, found.error};
}

ResolvedName Resolver::checked(ResolvedName resolved, const ResolveState& state) const {
    const int error = resolved.directory != nullptr ? confinement_error(state, *resolved.directory)
                                                    : resolved.error;
    return error != 0 ? ResolvedName{.error = error} : resolved;
}

ResolvedName Resolver::find_making_parents(std::string_view name) {
    const Parts parts = split(name);
    if (last_directory_ != nullptr && last_generation_ == tree_.generation() &&
        parts.parents == last_parents_ && name.size() < PATH_MAX) {
        directories_.use(*last_directory_);
        return {last_directory_, parts.leaf};
    }
    ResolveState state = {.in_root = settings_.in_root, .makes_parents = true};
    const ResolvedName resolved = checked(locate(tree_.target(), name, state, false), state);
    last_parents_ = parts.parents;
    last_directory_ = resolved.directory;
    last_generation_ = tree_.generation();
    return resolved;
}

ResolvedName Resolver::find(std::string_view name) {
    ResolveState state = {.in_root = settings_.in_root};
    return checked(locate(tree_.target(), name, state, false), state);
}

void Resolver::visit(std::string_view path) {
    ResolveState state;
    locate(tree_.target(), path, state, false);
}

ResolvedName Resolver::find_through_link(std::string_view name) {
    ResolveState state = {.in_root = settings_.in_root};
    ResolvedName resolved = locate(tree_.target(), name, state, false);
    while (resolved.directory != nullptr) {
        const Node* link = tree_.lookup(*resolved.directory, resolved.leaf).node;
        if (link == nullptr || !link->is_link()) break;
        if (const int error = note_link(*link, state)) return {.error = error};
        resolved = locate(*resolved.directory, link->link, state, true);
    }
    resolved.leaf = followed_leaf_ = std::string(resolved.leaf);
    return checked(resolved, state);
}

int Resolver::stat_through_link(std::string_view name, const ResolvedName& at,
                                struct statx& status) {
    if (!settings_.in_root) return tree_.stat_followed(*at.directory, at.leaf, status);
    const ResolvedName end = find_through_link(name);
    return end.directory != nullptr ? tree_.stat(*end.directory, end.leaf, status) : end.error;
}

LookupResult Resolver::find_directory(std::string_view name) {
    ResolveState state = {.in_root = settings_.in_root};
    const LookupResult found = walk(tree_.target(), name, state, false);
    const ResolvedName resolved = checked({found.node, ".", found.error}, state);
    return {resolved.directory, resolved.error};
}

}  // namespace ac::tarx
