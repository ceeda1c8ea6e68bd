// Chooses the rows of --top. Only the largest entries so far are kept, so memory does not grow with
// the tree.
//
// A directory is at least as large as anything in it, so the largest entries form a tree
// themselves. Where an option leaves a gap, an entry hangs from the nearest ancestor that is shown.
// Folding makes such a gap on purpose: a directory that is little more than one of its entries gets
// no row, unless a second row would hang from it.
#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "utils/du/report.h"

namespace ac::du {

struct RankedLine {
    Line line;
    uint64_t amount = 0;
    std::vector<const RankedLine*> children;  // the smallest first
};

class Ranking {
  public:
    Ranking(size_t max_rows, bool folds) : max_rows_(max_rows), folds_(folds) {}

    // In the order of Report::add.
    void add(const Line& line, uint64_t amount);
    void skip(const Line& line) { take_largest(line.depth + 1); }
    // Once, at the end. Returns the rows that hang from no other, the smallest first.
    std::vector<const RankedLine*> choose(size_t max_rows);

  private:
    struct Node : RankedLine {
        Node* parent = nullptr;
        size_t branches = 0;  // how many of its children have a row, or one under them
        bool has_row = false;
        const std::string* text = nullptr;  // starts with its path
    };

    struct Candidate {
        Node node;
        std::string path;
        std::vector<Node> folded;  // the directories above it
    };

    // The largest entry so far of a directory that is being added up.
    struct Largest {
        uint64_t first = 0;
        uint64_t inodes = 0;
        // These two are of the row that it is folded into, if it is.
        uint64_t amount = 0;
        std::weak_ptr<Candidate> candidate;
    };

    Largest take_largest(size_t depth);
    std::weak_ptr<Candidate> keep(const Line& line, uint64_t amount);
    std::vector<Node*> link_all();
    void give_rows(size_t max_rows);

    const size_t max_rows_;
    const bool folds_;
    std::vector<std::shared_ptr<Candidate>> heap_;  // the smallest first
    std::vector<Largest> largest_;                  // by depth
    std::deque<std::string> tree_paths_;
};

}  // namespace ac::du
