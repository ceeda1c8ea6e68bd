#include "utils/du/browse/view.h"

#include <algorithm>

#include "common/format/character.h"
#include "utils/du/browse/pages.h"

namespace ac::du {
namespace {

constexpr size_t max_search_bytes = 255;

// How many rows down a key moves, if it does.
std::optional<ptrdiff_t> distance_for(Key pressed, size_t height) {
    constexpr ptrdiff_t all_the_way = no_node;
    switch (pressed) {
        case key::up:
        case 'k': return -1;
        case key::down:
        case 'j': return 1;
        case key::page_up: return -static_cast<ptrdiff_t>(height);
        case key::page_down: return static_cast<ptrdiff_t>(height);
        case key::home: return -all_the_way;
        case key::end: return all_the_way;
        default: return std::nullopt;
    }
}

void remove_last_character(std::string& text) {
    size_t last = 0;
    for (size_t at = 0; at < text.size();) {
        last = at;
        at += first_character(std::string_view(text).substr(at)).size;
    }
    text.resize(last);
}

}  // namespace

bool scroll_page(Page& page, Key pressed, size_t height) {
    const std::optional<ptrdiff_t> distance = distance_for(pressed, height);
    if (!distance) return false;
    page.first_shown = std::max<ptrdiff_t>(static_cast<ptrdiff_t>(page.first_shown) + *distance, 0);
    return true;
}

View::View(const Settings& given, const Tree& shown)
    : settings(given),
      tree(shown),
      options{.sort = given.inodes ? SortKey::count : SortKey::size,
              .apparent_size = given.apparent_size} {}

void View::compare_with(const Baseline& baseline) {
    options.earlier.emplace(tree, baseline);
    options.sort = SortKey::growth;
}

void View::refresh() {
    listing.refresh();
    marked = selection_of(tree, marks);
}

void View::forget_below(NodeId directory) {
    std::erase_if(marks, [&](NodeId id) { return is_below(tree, id, directory); });
    if (is_below(tree, listing.directory(), directory)) listing.open(directory);
    listing.forget_rows();
    if (options.earlier) options.earlier->forget();
}

void View::clear_marks() {
    marks.clear();
    marked = {};
}

void View::press(Key pressed, size_t height) {
    if (search) return edit_search(pressed);
    if (const std::optional<ptrdiff_t> distance = distance_for(pressed, height)) {
        return listing.move_to(static_cast<ptrdiff_t>(listing.cursor()) + *distance);
    }
    if (change_list(pressed)) return listing.refresh();
    switch (pressed) {
        case key::right:
        case key::enter:
        case 'l': return open_selected();
        case key::escape:
            if (listing.kind() == Listing::Kind::entries) return;
            [[fallthrough]];
        case key::left:
        case key::backspace:
        case '<':
        case 'h': return go_back();
        case 'f':
            if (listing.kind() == Listing::Kind::files) return go_back();
            if (options.sort != SortKey::growth) options.sort = SortKey::size;
            options.reversed = false;
            return listing.open(listing.directory(), Listing::Kind::files);
        case '/': search.emplace(); return;
        case ' ': return toggle_mark();
        case 'u': return clear_marks();
        case 'c': show_count = !show_count; return;
        case 'm': show_mtime = !show_mtime; return;
        case 'g':
            // Both, the graph, neither, the share.
            show_graph = std::exchange(show_share, !show_graph);
            return;
        case 'i':
            if (listing.selected() != no_node) page = info_page(*this, listing.selected());
            return;
        case '?': page = help_page(); return;
        default: return;
    }
}

bool View::change_list(Key pressed) {
    switch (pressed) {
        case 's': sort_by(SortKey::size); break;
        case 'n': sort_by(SortKey::name); break;
        case 'C': sort_by(SortKey::count); break;
        case 'M': sort_by(SortKey::mtime); break;
        case 'G':
            options.earlier ? sort_by(SortKey::growth) : void(message = "Only with --since");
            break;
        case 'a': options.apparent_size = !options.apparent_size; break;
        case 't': options.directories_first = !options.directories_first; break;
        case 'e':
            options.show_hidden = !options.show_hidden;
            message = options.show_hidden ? "Showing hidden and excluded entries"
                                          : "Not showing hidden or excluded entries";
            break;
        default: return false;
    }
    return true;
}

void View::sort_by(SortKey sort) {
    options.reversed = options.sort == sort && !options.reversed;
    options.sort = sort;
    show_count |= sort == SortKey::count;
    show_mtime |= sort == SortKey::mtime;
}

void View::open_selected() {
    const NodeId id = listing.selected();
    if (id == no_node) return;
    if (listing.kind() != Listing::Kind::entries) {
        listing.open(tree.parent(id));
        listing.select(id);
    } else if (const TreeEntry entry = tree.entry(id); entry.excluded != Excluded::no) {
        message = "That was excluded from the scan";
    } else if (entry.type == FileType::directory) {
        entry.repeated ? void(message = "That is counted under another name") : listing.open(id);
    }
}

void View::go_back() {
    const NodeId from = listing.directory();
    if (listing.kind() != Listing::Kind::entries) return listing.open(from);
    if (from == Tree::root) return;
    listing.open(tree.parent(from));
    listing.select(from);
}

void View::toggle_mark() {
    const NodeId id = listing.selected();
    if (id == no_node) return;
    if (tree.entry(id).excluded != Excluded::no) {
        message = "That was excluded from the scan";
    } else if (marks.erase(id) == 0) {
        marks.insert(id);
    }
    marked = selection_of(tree, marks);
    listing.move_to(static_cast<ptrdiff_t>(listing.cursor()) + 1);
}

void View::edit_search(Key pressed) {
    if (pressed == key::enter || pressed == key::escape) {
        if (pressed == key::enter && !search->empty()) {
            listing.open(listing.directory(), Listing::Kind::matches, *search);
        }
        search.reset();
    } else if (pressed == key::backspace) {
        remove_last_character(*search);
    } else if (pressed >= ' ' && pressed <= UINT8_MAX && search->size() < max_search_bytes) {
        *search += static_cast<char>(pressed);
    }
}

}  // namespace ac::du
