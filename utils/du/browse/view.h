// What the user sees of the tree, and the keys that change only that.
#pragma once

#include "utils/du/browse/listing.h"
#include "utils/du/browse/screen.h"
#include "utils/du/browse/selection.h"
#include "utils/du/settings.h"

namespace ac::du {

// Text that takes the place of the list.
struct Page {
    std::string title;
    std::vector<std::string> lines;  // printable
    std::string footer = "Any key goes back";
    size_t first_shown = 0;
};

struct View {
    View(const Settings& given, const Tree& shown);

    // Shows growth, and sorts by it. BASELINE must outlive the view.
    void compare_with(const Baseline& baseline);
    // Takes a key that moves, sorts, marks, searches or opens a page. HEIGHT rows make a screenful.
    void press(Key pressed, size_t height);
    // After the tree has changed.
    void refresh();
    // Before all that is under a directory is removed from the tree.
    void forget_below(NodeId directory);
    void clear_marks();

    const Settings& settings;
    const Tree& tree;
    ListOptions options;
    Listing listing{tree, options};
    std::set<NodeId> marks;
    Selection marked;

    bool show_share = true;
    bool show_graph = true;
    bool show_count = true;
    bool show_mtime = false;

    std::optional<Page> page;
    std::optional<std::string> search;  // while it is being typed
    std::string message;                // until the next key
    std::string activity;               // while a scan or a deletion runs
    std::string_view restriction;       // such as "read-only"

  private:
    bool change_list(Key pressed);
    void sort_by(SortKey sort);
    void open_selected();
    void go_back();
    void toggle_mark();
    void edit_search(Key pressed);
};

// Returns false if the key is not one that scrolls.
bool scroll_page(Page& page, Key pressed, size_t height);

}  // namespace ac::du
