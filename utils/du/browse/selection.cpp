#include "utils/du/browse/selection.h"

#include <algorithm>
#include <unordered_map>

#include "common/fs/directory.h"

namespace ac::du {
namespace {

bool has_ancestor(const Tree& tree, NodeId id, const auto& is_wanted) {
    while ((id = tree.parent(id)) != no_node) {
        if (is_wanted(id)) return true;
    }
    return false;
}

}  // namespace

bool is_below(const Tree& tree, NodeId id, NodeId above) {
    return has_ancestor(tree, id, [&](NodeId ancestor) { return ancestor == above; });
}

Selection selection_of(const Tree& tree, const std::set<NodeId>& chosen) {
    Selection selection;
    for (const NodeId id : chosen) {
        if (has_ancestor(tree, id, [&](NodeId above) { return chosen.contains(above); })) continue;
        selection.tops.push_back(id);
    }
    std::ranges::stable_sort(selection.tops, {}, [&](NodeId id) { return tree.parent(id); });

    struct Links {
        NodeId first;
        uint32_t count;
    };
    std::unordered_map<fs::FileId, Links, fs::FileIdHash> links;
    const auto sizes_of = [](const TreeEntry& entry) {
        return Totals{entry.disk_size, entry.type == FileType::directory ? 0 : entry.apparent_size};
    };
    for (const NodeId top : selection.tops) {
        for (NodeId id = top; id != no_node; id = tree.next(id, top)) {
            const TreeEntry entry = tree.entry(id);
            if (entry.excluded != Excluded::no) {
                selection.excluded++;
                continue;
            }
            selection.entries++;
            if (entry.hard_link &&
                links.try_emplace({entry.dev, entry.ino}, Links{id, 0}).first->second.count++ > 0) {
                continue;
            }
            selection.totals += sizes_of(entry);
        }
    }
    for (const auto& [file, found] : links) {
        const TreeEntry entry = tree.entry(found.first);
        if (found.count < entry.nlink) selection.linked_elsewhere += sizes_of(entry);
    }
    return selection;
}

}  // namespace ac::du
