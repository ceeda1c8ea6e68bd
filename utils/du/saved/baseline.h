// The earlier scan that --since compares with. Entries match by their paths.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "utils/du/saved/format.h"

namespace ac::du {

class Baseline {
  public:
    // ROOT is the absolute path that is scanned now: the saved scan's root, or a directory under
    // it. Throws Error if it is neither, or if the file cannot be read.
    Baseline(const std::string& file, std::string_view root, bool count_links);

    // These give no_node for what is new, and take it too.
    NodeId root() const { return root_; }
    NodeId find(NodeId directory, std::string_view name) const;
    Totals totals(NodeId id) const { return id == no_node ? Totals() : tree_.totals(id); }

    // When it was made, as in "2025-01-31 03:00", or nothing.
    std::string date() const;

  private:
    Tree tree_;
    ScanInfo info_;
    std::vector<NodeId> sorted_;  // by directory, and then by name
    NodeId root_ = Tree::root;
};

// What the entries of a tree came to in the baseline. It remembers each match, for sorting.
class EarlierTotals {
  public:
    EarlierTotals(const Tree& tree, const Baseline& baseline) : tree_(tree), baseline_(baseline) {}

    Totals of(NodeId id) const;
    const Baseline& baseline() const { return baseline_; }
    // Before the tree gives old ids to new entries.
    void forget() { matches_.clear(); }

  private:
    const Tree& tree_;
    const Baseline& baseline_;
    mutable std::vector<std::optional<NodeId>> matches_;
};

}  // namespace ac::du
