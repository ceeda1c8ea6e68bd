// --top. Only the largest entries so far are kept, so memory does not grow with the tree. A
// directory is at least as large as anything in it, so the largest entries form a tree themselves.
// Where -S or a threshold leaves a gap, an entry hangs from the nearest ancestor that is shown.
#include <fmt/core.h>
#include <langinfo.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <ranges>

#include "common/format/quote.h"
#include "common/format/rounding.h"
#include "common/format/width.h"
#include "common/io/terminal.h"
#include "utils/du/report.h"

namespace ac::du {
namespace {

constexpr size_t default_count = 20;
constexpr size_t default_columns = 80;
constexpr size_t widest_bar = 30;
constexpr size_t indent_width = 3;

struct Glyphs {
    std::string_view branch, last_branch, trunk, full, empty;
};
constexpr Glyphs unicode = {"├─ ", "└─ ", "│  ", "█", "░"};
constexpr Glyphs ascii = {"|- ", "`- ", "|  ", "#", "."};

struct Node {
    std::string path;
    Line line;  // its path is set when the node has come to rest
    uint64_t amount = 0;
    uint64_t order = 0;
    std::vector<const Node*> children;
};

// Among equals an ancestor wins, and then the one that came first.
bool outranks(const Node& a, const Node& b) {
    return std::tie(b.amount, a.line.depth, a.order) < std::tie(a.amount, b.line.depth, b.order);
}

bool lies_under(const Node& node, const Node& above) {
    return node.line.depth > above.line.depth && node.path.starts_with(above.path) &&
           (above.path.ends_with('/') || node.path[above.path.size()] == '/');
}

size_t columns_for(const std::optional<TerminalSize>& terminal) {
    if (terminal) return terminal->columns;
    const char* variable = getenv("COLUMNS");
    const Parsed<uint64_t> columns = parse_unsigned(variable != nullptr ? variable : "");
    return columns.ok() && columns.value > 0 ? columns.value : default_columns;
}

struct Row {
    const Node* node;
    std::string indent;
    std::string_view name;
    size_t level;
};

class TopReport : public Report {
  public:
    TopReport(const Settings& settings, Output& output)
        : settings_(settings), output_(output), lines_(settings, output) {
        const auto terminal = terminal_size(STDOUT_FILENO);
        columns_ = columns_for(terminal);
        // Leave room for the heading, the command and the next prompt.
        const size_t fitting = terminal ? std::max(terminal->rows, 4U) - 3 : default_count;
        count_ = *settings.top > 0 ? *settings.top : fitting;
        // A lone operand is the heading, and not one of the N.
        under_total_ = settings.operands.size() != 1 || settings.total;
        if (!under_total_) count_++;
    }

    void add(const Line& line) override {
        Node node = {.line = line, .amount = line.usage.amount(settings_.inodes), .order = seen_++};
        if (heap_.size() == count_) {
            if (!outranks(node, heap_.front())) return;
            std::ranges::pop_heap(heap_, outranks);
            heap_.pop_back();
        }
        node.path = line.path;
        heap_.push_back(std::move(node));
        std::ranges::push_heap(heap_, outranks);
    }

    void finish(const Usage& total) override {
        Node top = {.line = {.path = "total", .usage = total},
                    .amount = total.amount(settings_.inodes)};
        link_nodes(top);
        const std::vector<Row> rows = rows_from(top);
        if (!settings_.json) return draw(rows, top.amount);
        for (const Row& row : rows) lines_.add(row.node->line);
    }

  private:
    void link_nodes(Node& top) {
        // Backwards, entries come before what is under them.
        std::ranges::sort(heap_, std::greater(), &Node::order);
        std::vector<Node*> above;
        for (Node& node : heap_) {
            node.line.path = node.path;
            while (!above.empty() && !lies_under(node, *above.back())) above.pop_back();
            (above.empty() ? top : *above.back()).children.push_back(&node);
            above.push_back(&node);
        }
    }

    std::vector<Row> rows_from(const Node& top) const {
        struct Pending {
            Row row;
            std::string indent_below;
        };
        const bool lone = !under_total_ && top.children.size() == 1;
        const Node* head = lone ? top.children[0] : &top;
        std::vector<Pending> stack = {{{head, "", head->line.path, 0}, ""}};
        std::vector<Row> rows;
        while (!stack.empty() && !heap_.empty()) {
            const auto [row, indent] = std::move(stack.back());
            stack.pop_back();
            rows.push_back(row);
            std::vector<const Node*> children = row.node->children;
            std::ranges::sort(children, [](auto* a, auto* b) { return outranks(*b, *a); });
            // Past a third of the screen, deeper entries are indented no further.
            const bool room = (row.level + 1) * indent_width < columns_ / 3;
            for (const Node* child : children) {
                const bool last = child == children.front();
                std::string_view name = child->line.path.substr(row.node->path.size());
                if (row.node != &top && name.starts_with('/')) name.remove_prefix(1);
                stack.push_back(
                    {{child, indent + std::string(last ? glyphs_.last_branch : glyphs_.branch),
                      name, row.level + (room ? 1 : 0)},
                     room ? indent + std::string(last ? "   " : glyphs_.trunk) : indent});
            }
        }
        return rows;
    }

    // The size, the time if it was asked for, the share and the bar: all that precedes the name.
    std::string figures(const Node& node, uint64_t whole, size_t amount_width) {
        std::string amount;
        lines_.append_amount(amount, node.line.usage);
        std::string text(amount_width - display_width(amount), ' ');
        text += amount;
        if (settings_.time) lines_.append_time(text += "  ", node.line.usage);

        const double share =
            whole > 0 ? static_cast<double>(node.amount) / static_cast<double>(whole) : 0;
        text += fmt::format(" {:5.1f}% ", 100 * share);
        const size_t bar = std::min(columns_ / 4, widest_bar);
        const size_t filled = rounded(share * static_cast<double>(bar));
        for (size_t cell = 0; cell < bar; cell++)
            text += cell < filled ? glyphs_.full : glyphs_.empty;
        return text + " ";
    }

    void draw(const std::vector<Row>& rows, uint64_t whole) {
        size_t amount_width = 0;
        for (const Row& row : rows) {
            std::string amount;
            lines_.append_amount(amount, row.node->line.usage);
            amount_width = std::max(amount_width, display_width(amount));
        }
        for (const Row& row : rows) {
            std::string text = figures(*row.node, whole, amount_width) + row.indent;
            append_quoted(text, row.name, QuotingStyle::shell_escape);
            if (S_ISDIR(row.node->line.mode) && !row.name.ends_with('/')) text += '/';
            append_truncated(output_.text(), text, columns_);
            output_.write("\n");
        }
    }

    const Settings& settings_;
    Output& output_;
    LineReport lines_;
    const Glyphs& glyphs_ = std::string_view(nl_langinfo(CODESET)) == "UTF-8" ? unicode : ascii;
    size_t columns_;
    size_t count_;
    bool under_total_;
    uint64_t seen_ = 0;
    std::vector<Node> heap_;  // the smallest first
};

}  // namespace

std::unique_ptr<Report> make_top_report(const Settings& settings, Output& output) {
    return std::make_unique<TopReport>(settings, output);
}

}  // namespace ac::du
