#include "utils/du/saved/baseline.h"

#include <algorithm>
#include <ranges>

#include "common/format/quote.h"
#include "common/format/timestamp.h"
#include "common/io/diagnostics.h"

namespace ac::du {
namespace {

// Takes the first name off a path. Empty at the end.
std::string_view take_component(std::string_view& path) {
    path.remove_prefix(std::min(path.find_first_not_of('/'), path.size()));
    const std::string_view name = path.substr(0, path.find('/'));
    path.remove_prefix(name.size());
    return name;
}

}  // namespace

Baseline::Baseline(const std::string& file, std::string_view root, bool count_links)
    : tree_(count_links), info_(read_scan(file, tree_)) {
    std::string_view rest = root;
    for (std::string_view saved = info_.root;
         saved.find_first_not_of('/') != std::string_view::npos;) {
        if (take_component(saved) == take_component(rest)) continue;
        throw Error("cannot compare " + quote_name(root) + " with " + quote_name(file) +
                    ", which is a scan of " + quote_name(info_.root));
    }

    sorted_.reserve(tree_.size());
    for (NodeId directory = 0; directory < tree_.id_limit(); directory++) {
        const auto start = std::ssize(sorted_);
        for (NodeId id = tree_.first_child(directory); id != no_node; id = tree_.next_sibling(id)) {
            sorted_.push_back(id);
        }
        std::ranges::sort(sorted_.begin() + start, sorted_.end(), {},
                          [this](NodeId id) { return tree_.name(id); });
    }
    for (std::string_view name; !(name = take_component(rest)).empty();) root_ = find(root_, name);
}

NodeId Baseline::find(NodeId directory, std::string_view name) const {
    if (directory == no_node) return no_node;
    const auto found = std::ranges::partition_point(sorted_, [&](NodeId id) {
        const NodeId parent = tree_.parent(id);
        return parent != directory ? parent < directory : tree_.name(id) < name;
    });
    const bool same =
        found != sorted_.end() && tree_.parent(*found) == directory && tree_.name(*found) == name;
    return same ? *found : no_node;
}

std::string Baseline::date() const {
    std::string text;
    if (info_.time != no_time) TimestampFormatter("%Y-%m-%d %H:%M").append(text, {info_.time, 0});
    return text;
}

Totals EarlierTotals::of(NodeId id) const {
    matches_.resize(tree_.id_limit());
    matches_[Tree::root] = baseline_.root();
    std::vector<NodeId> way;
    for (NodeId above = id; !matches_[above]; above = tree_.parent(above)) way.push_back(above);
    for (const NodeId step : std::views::reverse(way)) {
        matches_[step] =
            baseline_.find(matches_[tree_.parent(step)].value_or(no_node), tree_.name(step));
    }
    return baseline_.totals(matches_[id].value_or(no_node));
}

}  // namespace ac::du
