// Entries that the user has chosen, and what deleting them comes to.
#pragma once

#include <set>

#include "utils/du/tree/tree.h"

namespace ac::du {

// Whether ID is under ABOVE, and not ABOVE itself.
bool is_below(const Tree& tree, NodeId id, NodeId above);

struct Selection {
    // None lies under another, and those of one directory are together.
    std::vector<NodeId> tops;
    uint64_t entries = 0;  // with all that is under them
    // A file counts once, wherever the tree has charged it.
    Totals totals;
    Totals linked_elsewhere;  // the part that other hard links will keep
    uint64_t excluded = 0;    // these are not among the entries, and will be kept
};

Selection selection_of(const Tree& tree, const std::set<NodeId>& chosen);

}  // namespace ac::du
