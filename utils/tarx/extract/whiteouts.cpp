#include "utils/tarx/extract/whiteouts.h"

#include "utils/tarx/extract/direct.h"

namespace ac::tarx {
namespace {

constexpr std::string_view whiteout_prefix = ".wh.";
constexpr std::string_view opaque_whiteout = ".wh..wh..opq";
constexpr size_t max_layer_bytes = 8 * 1024 * 1024;

// What is known of a path.
constexpr const char* in_this_layer = "l";
constexpr const char* only_this_layer = "o";  // nothing older is left beneath it

}  // namespace

Whiteouts::Whiteouts(ExtractPlan& plan, Tree& tree, Directories& directories, Resolver& resolver)
    : plan_(plan),
      tree_(tree),
      directories_(directories),
      resolver_(resolver),
      ours_(max_layer_bytes, tree.target_fd()) {}

void Whiteouts::note_member(const Node& directory, std::string_view leaf) {
    fs::AnchoredPath at = tree_.path_of(directory);
    if (leaf != ".") at = at / leaf;
    for (; !at.path.empty(); at = at.parent()) {
        std::string path = tree_.absolute_path(at);
        if (!ours_.get(path).empty()) return;
        ours_.put(std::move(path), in_this_layer);
    }
}

bool Whiteouts::apply(const std::string& name) {
    const std::string_view leaf = fs::last_component(name);
    const size_t first = ("/" + name).find("/.wh.");
    if (first == std::string::npos) return false;
    const std::string_view hidden = leaf.substr(std::min(leaf.size(), whiteout_prefix.size()));
    if (&name[first] != leaf.data() || hidden.empty() || hidden == "." || hidden == "..") {
        plan_.error(plan_.about(name, "Invalid whiteout"));
        return true;
    }
    const ResolvedName at = resolver_.find(name);
    int error = at.error == ENOENT || at.error == ENOTDIR ? 0 : at.error;
    if (at.directory != nullptr) {
        error =
            leaf == opaque_whiteout ? hide_contents(*at.directory) : hide(*at.directory, hidden);
    }
    if (error != 0) plan_.error(plan_.about(name, with_reason("Cannot apply whiteout", error)));
    return true;
}

// NOLINTBEGIN(misc-no-recursion): PATH_MAX bounds it
int Whiteouts::hide(Node& directory, std::string_view leaf) {
    if (ours_.get(tree_.absolute_path(tree_.path_of(directory) / leaf)).empty()) {
        return directories_.remove(directory, leaf, true);
    }
    Node* node = tree_.lookup(directory, leaf).node;
    return node != nullptr && !node->is_link() ? hide_contents(*node) : 0;
}

// Goes on after a failure, and returns the first.
int Whiteouts::hide_contents(Node& directory) {
    std::string path = tree_.absolute_path(directory);
    if (ours_.get(path) == only_this_layer) return 0;
    note_member(directory, ".");
    directories_.use(directory);
    plan_.drain();
    std::vector<std::string> leaves;
    int error =
        for_each_name_now(tree_.path_of(directory), [&](auto leaf) { leaves.emplace_back(leaf); });
    for (const std::string& leaf : leaves) {
        const int failure = hide(directory, leaf);
        if (error == 0) error = failure;
    }
    if (error == 0) ours_.put(std::move(path), only_this_layer);
    return error;
}
// NOLINTEND(misc-no-recursion)

}  // namespace ac::tarx
