#include "utils/du/browse/draw.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/format/character.h"
#include "common/format/quote.h"
#include "common/format/rounding.h"
#include "common/format/width.h"
#include "utils/du/browse/pages.h"

namespace ac::du {
namespace {

constexpr ScreenSize min_size = {20, 5};
constexpr size_t min_name_width = 24;
constexpr size_t flags_width = 2;
constexpr size_t share_width = 7;
constexpr size_t mtime_width = 18;
constexpr size_t max_graph_width = 30;

std::string shown(std::string_view name) { return quote(name, QuotingStyle::shell_escape); }

std::string right_aligned(std::string_view text, size_t width) {
    return std::string(width - std::min(width, display_width(text)), ' ').append(text);
}

// A path says most at its end.
std::string cut_at_start(std::string_view text, size_t width) {
    size_t used = display_width(text);
    if (used <= width) return std::string(text);
    const std::string ellipsis = locale_is_utf8() ? "…" : "...";
    used += display_width(ellipsis);
    while (used > width && !text.empty()) {
        const size_t size = first_character(text).size;
        used -= display_width(text.substr(0, size));
        text.remove_prefix(size);
    }
    return ellipsis + std::string(text);
}

// RIGHT is left out unless both fit.
ScreenLine bar(const std::string& left, const std::string& right, size_t columns) {
    std::string text = " " + left;
    const size_t used = display_width(text) + 1;
    if (used + display_width(right) < columns) text += right_aligned(right, columns - used);
    return {{text, Style::bar}};
}

char flag_of(const Tree& tree, NodeId id) {
    const TreeEntry entry = tree.entry(id);
    if (entry.excluded != Excluded::no) return entry.excluded == Excluded::pattern ? '<' : '>';
    if (entry.read_error) return '!';
    if (tree.totals(id).has_error) return '.';
    if (entry.repeated) return 'H';
    if (entry.type == FileType::directory) return tree.first_child(id) == no_node ? 'e' : ' ';
    return entry.type == FileType::regular ? ' ' : '@';
}

// The rows of a listing that are on the screen, in columns.
class Table {
  public:
    Table(const View& view, std::span<const NodeId> ids, size_t columns)
        : view_(view), tree_(view.tree), whole_(tree_.totals(view.listing.directory())) {
        size_width_ = view.options.apparent_size ? 10 : 6;
        for (const NodeId id : ids) size_width_ = std::max(size_width_, size_of(id).size() + 1);
        if (view.options.earlier) {
            growth_width_ = 8;
            for (const NodeId id : ids) {
                growth_width_ = std::max(growth_width_, growth_text(view, id).size() + 1);
            }
        }
        // Names need room more than these do.
        name_width_ = columns - std::min(columns, flags_width + growth_width_ + size_width_ + 2);
        const auto fit = [this](bool wanted, size_t width) -> size_t {
            if (!wanted || name_width_ < min_name_width + width) return 0;
            name_width_ -= width;
            return width;
        };
        mtime_width_ = fit(view.show_mtime, mtime_width);
        count_width_ = fit(view.show_count && view.listing.kind() != Listing::Kind::files,
                           std::max<size_t>(std::to_string(whole_.inodes).size(), 8) + 1);
        share_width_ = fit(view.show_share, share_width);
        graph_width_ = fit(view.show_graph, std::min(columns / 6, max_graph_width) + 1);
    }

    ScreenLine heading() const {
        std::string text(flags_width, ' ');
        const auto add = [&](const std::string& label, size_t width) {
            if (width > 0) text += right_aligned(label, width);
        };
        add(label("Growth", SortKey::growth), growth_width_);
        add(label(view_.options.apparent_size ? "Apparent" : "Size", SortKey::size), size_width_);
        add("Share", share_width_);
        add("", graph_width_);
        add(label("Entries", SortKey::count), count_width_);
        add(label("Latest change", SortKey::mtime), mtime_width_);
        return {{text + "  " + label("Name", SortKey::name), Style::faint}};
    }

    ScreenLine row(NodeId id) const {
        const Totals totals = tree_.totals(id);
        const bool is_directory = tree_.is_directory(id);
        const bool is_marked = view_.marks.contains(id);
        const double share = share_of(totals);
        ScreenLine line = {
            {is_marked ? "*" : " ", Style::marked},
            {{flag_of(tree_, id)}, totals.has_error ? Style::warning : Style::plain}};
        const auto add = [&](const std::string& text, size_t width, Style style = Style::plain) {
            if (width > 0) line.push_back({right_aligned(text, width), style});
        };
        add(growth_text(view_, id), growth_width_, Style::strong);
        add(size_of(id), size_width_, Style::strong);
        add(fmt::format("{:.1f}%", 100 * share), share_width_);
        add(graph(share), graph_width_, Style::graph);
        add(is_directory && totals.inodes > 0 ? std::to_string(totals.inodes) : "", count_width_);
        add(mtime_width_ > 0 ? time_text(totals.latest) : "", mtime_width_);

        std::string name = shown(tree_.path(id, view_.listing.directory()));
        if (is_directory) name += '/';
        if (tree_.parent(id) != view_.listing.directory()) name = cut_at_start(name, name_width_);
        const Style style = is_directory ? Style::directory : Style::plain;
        line.push_back({"  " + name, is_marked ? Style::marked : style});
        if (id == view_.listing.selected()) {
            for (Span& span : line) span.style = Style::selected;
        }
        return line;
    }

  private:
    std::string size_of(NodeId id) const {
        if (tree_.entry(id).excluded != Excluded::no) return "-";
        return size_text(view_, view_.options.size_of(tree_.totals(id)));
    }

    double share_of(const Totals& totals) const {
        const ListOptions& options = view_.options;
        const bool by_count = options.sort == SortKey::count;
        const uint64_t part = by_count ? totals.inodes : options.size_of(totals);
        const uint64_t whole = by_count ? whole_.inodes : options.size_of(whole_);
        if (whole == 0) return 0;
        return std::min(static_cast<double>(part) / static_cast<double>(whole), 1.0);
    }

    std::string graph(double share) const {
        if (graph_width_ == 0) return "";
        const size_t cells = graph_width_ - 1;
        const size_t filled = rounded(share * static_cast<double>(cells));
        std::string text;
        for (size_t cell = 0; cell < filled; cell++) text += locale_is_utf8() ? "■" : "#";
        return text.append(cells - filled, ' ');
    }

    std::string label(const std::string& text, SortKey sort) const {
        if (sort != view_.options.sort) return text;
        const bool descends = view_.options.reversed == (sort == SortKey::name);
        if (locale_is_utf8()) return text + (descends ? "↓" : "↑");
        return text + (descends ? "v" : "^");
    }

    const View& view_;
    const Tree& tree_;
    const Totals whole_;
    // 0 for a column that is not shown.
    size_t size_width_, share_width_, graph_width_, count_width_, mtime_width_, name_width_;
    size_t growth_width_ = 0;
};

ScreenLine title_bar(const View& view, size_t columns) {
    const Listing& listing = view.listing;
    std::string title;
    if (listing.kind() == Listing::Kind::files) title = "Files below ";
    if (listing.kind() == Listing::Kind::matches) {
        title =
            fmt::format("{} found for {} below ", listing.size(), quote_name(listing.pattern()));
    }
    std::string hint = "? help";
    if (!view.restriction.empty()) hint = fmt::format("[{}]  {}", view.restriction, hint);
    const size_t taken = display_width(title) + hint.size() + 4;
    const std::string path = view.tree.empty() ? std::string(view.settings.operands.at(0))
                                               : view.tree.path(listing.directory());
    title += cut_at_start(shown(path), std::max(columns - std::min(columns, taken), columns / 2));
    return bar(title, hint, columns);
}

ScreenLine status_bar(const View& view, size_t columns) {
    if (view.search) {
        const std::string typed = quote(*view.search, QuotingStyle::escape);
        return {{"/" + cut_at_start(typed, columns - 2)}, {" ", Style::bar}, {""}};
    }
    if (!view.message.empty()) return {{" " + view.message, Style::strong}};
    std::string right = view.activity;
    if (!view.marks.empty()) {
        right = fmt::format("{} marked, {}{}{}", view.marks.size(),
                            size_text(view, view.options.size_of(view.marked.totals)),
                            right.empty() ? "" : "  ", right);
    }
    const Totals totals = view.tree.empty() ? Totals() : view.tree.totals(view.listing.directory());
    std::string left =
        fmt::format("{} on disk, {} apparent, {}", size_text(view, totals.disk_size),
                    size_text(view, totals.apparent_size), entries_text(totals.inodes));
    if (view.options.earlier && !view.tree.empty()) {
        left += ", growth " + growth_text(view, view.listing.directory());
    }
    if (totals.has_error) left += ", incomplete";
    if (!right.empty() && left.size() + right.size() + 3 > columns) return bar(right, "", columns);
    return bar(left, right, columns);
}

void draw_list(Frame& frame, View& view, ScreenSize size) {
    if (view.tree.empty()) return;
    Listing& listing = view.listing;
    const size_t first = listing.scroll(body_height(size));
    std::vector<NodeId> ids;
    for (size_t at = first; at < std::min(first + body_height(size), listing.size()); at++) {
        ids.push_back(listing.row(at));
    }
    const Table table(view, ids, size.columns);
    frame.push_back(table.heading());
    for (const NodeId id : ids) frame.push_back(table.row(id));
    if (ids.empty() && view.activity.empty())
        frame.push_back({{"  Nothing to list", Style::faint}});
}

std::vector<std::string_view> wrapped(const std::vector<std::string>& lines, size_t width) {
    std::vector<std::string_view> rows;
    for (std::string_view line : lines) {
        for (size_t at = 0, used = 0; at < line.size();) {
            const size_t size = first_character(line.substr(at)).size;
            used += display_width(line.substr(at, size));
            if (used <= width) {
                at += size;
                continue;
            }
            rows.push_back(line.substr(0, at));
            line.remove_prefix(std::exchange(at, 0));
            used = 0;
        }
        rows.push_back(line);
    }
    return rows;
}

Frame draw_page(Page& page, ScreenSize size) {
    const std::vector<std::string_view> rows = wrapped(page.lines, size.columns - 2);
    const size_t height = std::min(body_height(size), rows.size());
    page.first_shown = std::min(page.first_shown, rows.size() - height);
    const size_t end = page.first_shown + height;
    Frame frame = {bar(page.title, "", size.columns), {}};
    for (size_t at = page.first_shown; at < end; at++) {
        frame.push_back({{" " + std::string(rows[at])}});
    }
    frame.resize(size.rows - 1);
    const std::string rest = fmt::format("{} more lines below", rows.size() - end);
    frame.push_back(bar(page.footer, end < rows.size() ? rest : "", size.columns));
    return frame;
}

}  // namespace

bool is_large_enough(ScreenSize size) {
    return size.columns >= min_size.columns && size.rows >= min_size.rows;
}

size_t body_height(ScreenSize size) { return size.rows - 3; }

Frame draw(View& view, ScreenSize size) {
    if (!is_large_enough(size)) return {{{"Too small"}}, {{"q quits"}}};
    if (view.page) return draw_page(*view.page, size);
    Frame frame = {title_bar(view, size.columns)};
    draw_list(frame, view, size);
    frame.resize(size.rows - 1);
    frame.push_back(status_bar(view, size.columns));
    return frame;
}

}  // namespace ac::du
