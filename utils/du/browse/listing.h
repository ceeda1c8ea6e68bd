// The entries on show, their order, and the cursor among them.
#pragma once

#include "utils/du/saved/baseline.h"

namespace ac::du {

enum class SortKey { size, name, count, mtime, growth };

struct ListOptions {
    SortKey sort = SortKey::size;
    bool reversed = false;  // from the largest, the latest or the first name, if not
    bool directories_first = false;
    bool apparent_size = false;
    bool show_hidden = true;               // and what is excluded
    std::optional<EarlierTotals> earlier;  // with --since

    uint64_t size_of(const Totals& totals) const {
        return apparent_size ? totals.apparent_size : totals.disk_size;
    }
    // Of an entry that has these TOTALS now; 0 without --since.
    int64_t growth_of(NodeId id, const Totals& totals) const;
};

class Listing {
  public:
    enum class Kind { entries, files, matches };  // the last two from all that is below

    // Both must outlive it. It is empty until refresh().
    Listing(const Tree& tree, const ListOptions& options) : tree_(tree), options_(options) {}

    // A PATTERN with *, ? or [ is a shell pattern, and any other a part of a name. Case matters
    // only if it has a capital letter.
    void open(NodeId directory, Kind kind = Kind::entries, std::string pattern = "");
    // After the tree or the options have changed. Once the cursor has been moved, it stays with its
    // entry, or in its place if that is gone.
    void refresh();
    // Before entries are removed from the tree. Call refresh() afterwards.
    void forget_rows();

    NodeId directory() const { return directory_; }
    Kind kind() const { return kind_; }
    const std::string& pattern() const { return pattern_; }
    size_t size() const { return rows_.size(); }
    // Sorts as far as INDEX, so that a huge directory costs only a pass.
    NodeId row(size_t index);

    size_t cursor() const { return cursor_; }
    // no_node if there is no row.
    NodeId selected() const { return selected_; }
    void move_to(ptrdiff_t index);
    void select(NodeId id);
    // Scrolls as little as keeps the cursor in HEIGHT rows, and returns the first of them.
    size_t scroll(size_t height);

  private:
    bool is_listed(NodeId id) const;
    bool comes_before(NodeId a, NodeId b) const;
    void for_each_row(const auto& take) const;
    void place_cursor(size_t index);

    const Tree& tree_;
    const ListOptions& options_;
    NodeId directory_ = Tree::root;
    Kind kind_ = Kind::entries;
    std::string pattern_;
    std::string glob_;
    int glob_flags_ = 0;

    std::vector<NodeId> rows_;
    size_t sorted_ = 0;
    size_t cursor_ = 0;
    size_t first_shown_ = 0;
    NodeId selected_ = no_node;
    bool follows_entry_ = false;
};

}  // namespace ac::du
