#include "utils/du/browse/listing.h"

#include <fnmatch.h>

#include <algorithm>
#include <cwctype>

#include "common/format/character.h"

namespace ac::du {
namespace {

constexpr size_t min_sorted = 256;

bool has_capital(std::string_view text) {
    while (!text.empty()) {
        const Character character = first_character(text);
        if (character.valid && iswupper(character.code) != 0) return true;
        text.remove_prefix(character.size);
    }
    return false;
}

std::string glob_for(const std::string& pattern) {
    if (pattern.find_first_of("*?[") != std::string::npos) return pattern;
    std::string glob = "*";
    for (const char byte : pattern) glob.append(byte == '\\' ? 2 : 1, byte);
    return glob + '*';
}

}  // namespace

int64_t ListOptions::growth_of(NodeId id, const Totals& totals) const {
    if (!earlier) return 0;
    const auto size = [this](const Totals& of) {
        return static_cast<int64_t>(std::min<uint64_t>(size_of(of), INT64_MAX));
    };
    return size(totals) - size(earlier->of(id));
}

void Listing::open(NodeId directory, Kind kind, std::string pattern) {
    directory_ = directory;
    kind_ = kind;
    pattern_ = std::move(pattern);
    glob_ = glob_for(pattern_);
    glob_flags_ = has_capital(pattern_) ? 0 : FNM_CASEFOLD;
    cursor_ = first_shown_ = 0;
    follows_entry_ = false;
    refresh();
}

bool Listing::is_listed(NodeId id) const {
    if (kind_ == Kind::matches &&
        fnmatch(glob_.c_str(), tree_.name(id).begin(), glob_flags_) != 0) {
        return false;
    }
    if (kind_ != Kind::files && options_.show_hidden) return true;
    const TreeEntry entry = tree_.entry(id);
    if (entry.excluded != Excluded::no) return false;
    if (kind_ == Kind::files && (entry.type == FileType::directory || entry.repeated)) return false;
    return options_.show_hidden || !entry.name.starts_with('.');
}

void Listing::for_each_row(const auto& take) const {
    if (tree_.empty()) return;
    for (NodeId id = tree_.first_child(directory_); id != no_node;
         id = kind_ == Kind::entries ? tree_.next_sibling(id) : tree_.next(id, directory_)) {
        if (is_listed(id)) take(id);
    }
}

bool Listing::comes_before(NodeId a, NodeId b) const {
    if (options_.directories_first && tree_.is_directory(a) != tree_.is_directory(b)) {
        return tree_.is_directory(a);
    }
    if (options_.reversed) std::swap(a, b);
    if (options_.sort != SortKey::name) {
        const Totals first = tree_.totals(a);
        const Totals second = tree_.totals(b);
        if (options_.sort == SortKey::count && first.inodes != second.inodes) {
            return first.inodes > second.inodes;
        }
        if (options_.sort == SortKey::mtime && first.latest != second.latest) {
            return first.latest > second.latest;
        }
        if (options_.sort == SortKey::growth) {
            const auto order = options_.growth_of(a, first) <=> options_.growth_of(b, second);
            if (std::is_neq(order)) return std::is_gt(order);
        }
        if (options_.size_of(first) != options_.size_of(second)) {
            return options_.size_of(first) > options_.size_of(second);
        }
    }
    return std::pair(tree_.name(a), a) < std::pair(tree_.name(b), b);
}

void Listing::forget_rows() {
    rows_.clear();
    sorted_ = 0;
    selected_ = no_node;
}

void Listing::refresh() {
    const NodeId wanted = follows_entry_ ? selected_ : no_node;
    forget_rows();
    // Memory that is never written costs nothing, and a vector that grows holds two copies.
    if (rows_.capacity() < tree_.size()) {
        rows_ = std::vector<NodeId>();
        rows_.reserve(2 * tree_.size());
    }
    bool is_there = false;
    for_each_row([&](NodeId id) {
        rows_.push_back(id);
        is_there |= id == wanted;
    });
    is_there ? select(wanted) : place_cursor(cursor_);
}

NodeId Listing::row(size_t index) {
    if (index >= sorted_) {
        const auto order = [this](NodeId a, NodeId b) { return comes_before(a, b); };
        const size_t count = std::min(2 * index + min_sorted, rows_.size());
        const auto first = rows_.begin() + static_cast<ptrdiff_t>(sorted_);
        const auto last = rows_.begin() + static_cast<ptrdiff_t>(count);
        std::nth_element(first, last, rows_.end(), order);
        std::sort(first, last, order);
        sorted_ = count;
    }
    return rows_[index];
}

void Listing::place_cursor(size_t index) {
    cursor_ = rows_.empty() ? 0 : std::min(index, rows_.size() - 1);
    selected_ = rows_.empty() ? no_node : row(cursor_);
}

void Listing::move_to(ptrdiff_t index) {
    place_cursor(std::max<ptrdiff_t>(index, 0));
    follows_entry_ = true;
}

void Listing::select(NodeId id) {
    move_to(std::ranges::count_if(rows_, [&](NodeId other) { return comes_before(other, id); }));
}

size_t Listing::scroll(size_t height) {
    first_shown_ = std::min(first_shown_, rows_.size() - std::min(height, rows_.size()));
    first_shown_ = std::clamp(first_shown_, cursor_ - std::min(cursor_, height - 1), cursor_);
    return first_shown_;
}

}  // namespace ac::du
