#include "utils/du/top/ranking.h"

#include <algorithm>

namespace ac::du {
namespace {

// Among equals an ancestor wins, and then the one that came first.
bool outranks(const RankedLine& a, const RankedLine& b) {
    return std::tie(b.amount, a.line.depth, a.line.first) <
           std::tie(a.amount, b.line.depth, b.line.first);
}

constexpr auto candidate_outranks = [](const auto& a, const auto& b) {
    return outranks(a->node, b->node);
};

// A directory that once had millions of entries can be large by itself, and must then keep its row.
constexpr uint64_t max_folded_away = 64 * 1024;

bool is_nearly_all(uint64_t part, uint64_t whole) {
    return part >= whole || part > whole - whole / 10;
}

}  // namespace

void Ranking::add(const Line& line, uint64_t amount) {
    if (!folds_) return void(keep(line, amount));

    Largest below = take_largest(line.depth + 1);
    const bool is_only_entry = below.inodes + 1 == line.usage.inodes;
    const bool folds = line.depth > 0 && line.holds(below.first) &&
                       (is_nearly_all(below.amount, amount) ||
                        (is_only_entry && amount - below.amount <= max_folded_away));
    if (!folds) {
        below = {.amount = amount, .candidate = keep(line, amount)};
    } else if (const auto candidate = below.candidate.lock()) {
        candidate->folded.push_back({{.line = line, .amount = amount}});
    }
    Largest& beside = largest_[line.depth];
    if (beside.inodes == 0 || below.amount > beside.amount) {
        beside = {line.first, line.usage.inodes, below.amount, std::move(below.candidate)};
    }
}

Ranking::Largest Ranking::take_largest(size_t depth) {
    if (largest_.size() <= depth) largest_.resize(depth + 1);
    return std::exchange(largest_[depth], {});
}

std::weak_ptr<Ranking::Candidate> Ranking::keep(const Line& line, uint64_t amount) {
    Node node = {{.line = line, .amount = amount}};
    if (heap_.size() == max_rows_) {
        if (!outranks(node, heap_.front()->node)) return {};
        std::ranges::pop_heap(heap_, candidate_outranks);
        heap_.pop_back();
    }
    // A tree can give the path later, and only for the rows. Copying each would take quadratic time
    // in a deep one.
    const std::string_view path = line.tree != nullptr ? "" : line.path;
    const auto candidate =
        std::make_shared<Candidate>(Candidate{std::move(node), std::string(path)});
    heap_.push_back(candidate);
    std::ranges::push_heap(heap_, candidate_outranks);
    return candidate;
}

// Returns the nodes, each before what is under it.
std::vector<Ranking::Node*> Ranking::link_all() {
    std::vector<Node*> nodes;
    for (const auto& candidate : heap_) {
        nodes.emplace_back(&candidate->node)->text = &candidate->path;
        for (Node& node : candidate->folded) nodes.emplace_back(&node)->text = &candidate->path;
    }
    std::ranges::sort(nodes, {}, [](const Node* node) { return node->line.first; });
    Node* above = nullptr;
    for (Node* node : nodes) {
        while (above != nullptr && !above->line.holds(node->line.first)) above = above->parent;
        node->parent = std::exchange(above, node);
    }
    return nodes;
}

void Ranking::give_rows(size_t max_rows) {
    std::ranges::sort(heap_, candidate_outranks);
    size_t rows = 0;
    const auto give_row = [&](Node& node) {
        if (node.has_row || rows == max_rows) return;
        node.has_row = true;
        rows++;
    };
    for (const auto& candidate : heap_) {
        give_row(candidate->node);
        if (candidate->node.branches > 0) continue;
        for (Node* above = candidate->node.parent; above != nullptr; above = above->parent) {
            if (++above->branches == 1 && !above->has_row) continue;
            // Two rows hang from it. Under -S or --since it may still be too small for one.
            if (above->amount >= candidate->node.amount) give_row(*above);
            break;
        }
    }
}

std::vector<const RankedLine*> Ranking::choose(size_t max_rows) {
    const std::vector<Node*> nodes = link_all();
    give_rows(max_rows);
    RankedLine top;
    for (Node* node : nodes) {
        if (node->parent != nullptr && !node->parent->has_row) node->parent = node->parent->parent;
        if (!node->has_row) continue;
        Line& line = node->line;
        line.path = line.tree != nullptr
                        ? tree_paths_.emplace_back(line.tree->path(line.node))
                        : std::string_view(*node->text).substr(0, line.path.size());
        (node->parent != nullptr ? *node->parent : top).children.push_back(node);
    }
    const auto smaller = [](const RankedLine* a, const RankedLine* b) { return outranks(*b, *a); };
    for (Node* node : nodes) std::ranges::sort(node->children, smaller);
    std::ranges::sort(top.children, smaller);
    return top.children;
}

}  // namespace ac::du
