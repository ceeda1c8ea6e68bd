// --top: draws the rows that top/ranking.h chooses.
#include <fmt/core.h>
#include <langinfo.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "common/format/quote.h"
#include "common/format/rounding.h"
#include "common/format/width.h"
#include "common/io/terminal.h"
#include "utils/du/top/df_comparison.h"
#include "utils/du/top/ranking.h"

namespace ac::du {
namespace {

constexpr size_t default_count = 20;
constexpr size_t default_columns = 80;
constexpr size_t widest_bar = 30;
constexpr size_t indent_width = 3;

struct Glyphs {
    std::string_view branch, last_branch, trunk, full, empty, omitted;
};
constexpr Glyphs unicode = {"├─ ", "└─ ", "│  ", "█", "░", "…/"};
constexpr Glyphs ascii = {"|- ", "`- ", "|  ", "#", ".", ".../"};

size_t columns_for(const std::optional<TerminalSize>& terminal) {
    if (terminal) return terminal->columns;
    const char* variable = getenv("COLUMNS");
    const Parsed<uint64_t> columns = parse_unsigned(variable != nullptr ? variable : "");
    return columns.ok() && columns.value > 0 ? columns.value : default_columns;
}

struct Row {
    const RankedLine* ranked;
    std::string indent;
    std::string_view name;
    size_t level;
};

class TopReport : public Report {
  public:
    TopReport(const Settings& settings, Output& output, const DfComparison* df)
        : settings_(settings), output_(output), lines_(settings, output), df_(df) {}

    void add(const Line& line) override {
        const uint64_t amount = line.usage.amount(settings_.inodes);
        if (!settings_.only_files && !line.earlier) return ranking_.add(line, amount);
        // Here the operand need not be the largest, or a file.
        if (line.depth == 0 && !under_total_) return ranking_.add(line, UINT64_MAX);
        if (settings_.only_files && S_ISDIR(line.mode)) return;
        if (line.earlier && ranked_amount(line) == 0) return ranking_.skip(line);
        ranking_.add(line, ranked_amount(line));
    }

    void finish(const Line& total) override {
        const auto notes = df_ != nullptr ? df_->lines() : std::vector<std::string>();
        const RankedLine top = {.line = total, .children = ranking_.choose(max_rows(notes.size()))};
        const std::vector<Row> rows = rows_from(top);
        if (settings_.json) {
            for (const Row& row : rows) lines_.add(row.ranked->line);
            return;
        }
        draw(rows, total);
        for (const std::string& note : notes) output_.write(note + "\n");
    }

  private:
    // A lone operand is the heading, and not one of the N.
    size_t max_rows(size_t notes) const {
        const size_t heading = under_total_ ? 0 : 1;
        if (*settings_.top > 0) return heading + *settings_.top;
        if (!terminal_) return heading + default_count;
        // Leave room for the heading, the command and the next prompt.
        const size_t taken = (settings_.since ? 4 : 3) + notes;
        return heading + std::max<size_t>(terminal_->rows, taken + 1) - taken;
    }

    uint64_t ranked_amount(const Line& line) const { return line.ranked_amount(settings_.inodes); }

    std::vector<Row> rows_from(const RankedLine& top) const {
        struct Pending {
            Row row;
            std::string indent_below;
        };
        if (top.children.empty() && !top.line.earlier) return {};
        const bool lone = !under_total_ && top.children.size() == 1;
        const RankedLine* head = lone ? top.children[0] : &top;
        std::vector<Pending> stack = {{{head, "", head->line.path, 0}, ""}};
        std::vector<Row> rows;
        while (!stack.empty()) {
            const auto [row, indent] = std::move(stack.back());
            stack.pop_back();
            rows.push_back(row);
            const size_t known = row.ranked == &top ? 0 : row.ranked->line.path.size();
            // Past a third of the screen, deeper entries are indented no further.
            const bool room = (row.level + 1) * indent_width < columns_ / 3;
            for (const RankedLine* child : row.ranked->children) {
                const bool last = child == row.ranked->children.front();
                std::string_view name = child->line.path.substr(known);
                if (known > 0 && name.starts_with('/')) name.remove_prefix(1);
                stack.push_back(
                    {{child, indent + std::string(last ? glyphs_.last_branch : glyphs_.branch),
                      name, row.level + (room ? 1 : 0)},
                     room ? indent + std::string(last ? "   " : glyphs_.trunk) : indent});
            }
        }
        return rows;
    }

    // With --since, the growth and the size. Otherwise the size, and nothing.
    std::array<std::string, 2> amounts_of(const Line& line) const {
        std::string size;
        lines_.append_amount(size, line.usage);
        if (!line.earlier) return {size, ""};
        return {growth_text(line.usage.amount(settings_.inodes), *line.earlier, settings_.unit),
                size};
    }

    // All that precedes the name.
    std::string figures(const Line& line, uint64_t whole, std::array<size_t, 2> widths) {
        const auto amounts = amounts_of(line);
        const auto padded = [&](size_t column) {
            return std::string(widths[column] - display_width(amounts[column]), ' ') +
                   amounts[column];
        };
        std::string text = padded(0);
        if (line.earlier) text += "  " + padded(1);
        if (settings_.time) lines_.append_time(text += "  ", line.usage);

        const double share =
            whole > 0 ? static_cast<double>(ranked_amount(line)) / static_cast<double>(whole) : 0;
        text += line.earlier ? " " : fmt::format(" {:5.1f}% ", 100 * share);
        const size_t bar = std::min(columns_ / 4, widest_bar);
        const size_t filled = rounded(share * static_cast<double>(bar));
        for (size_t cell = 0; cell < bar; cell++)
            text += cell < filled ? glyphs_.full : glyphs_.empty;
        return text + " ";
    }

    // The end of a path says the most, so one that is too wide loses its first directories.
    std::string label(const Row& row, size_t width) const {
        const std::string_view path = row.name;
        const bool marked = S_ISDIR(row.ranked->line.mode) && !path.ends_with('/');
        const auto from = [&](size_t start) {
            return std::string(start > 0 ? glyphs_.omitted : "") +
                   quote(path.substr(start), QuotingStyle::shell_escape) + (marked ? "/" : "");
        };
        if (std::string whole = from(0); row.level == 0 || display_width(whole) <= width)
            return whole;
        const auto start_before = [&](size_t start) {
            return start < 2 ? 0 : path.rfind('/', start - 2) + 1;
        };
        size_t start = start_before(path.size());
        while (start_before(start) > 0 && display_width(from(start_before(start))) <= width) {
            start = start_before(start);
        }
        return from(start);
    }

    void draw(const std::vector<Row>& rows, const Line& total) {
        // One entry can grow by more than the whole, if others shrink.
        uint64_t whole = ranked_amount(total);
        std::array<size_t, 2> widths = {};
        for (const Row& row : rows) {
            whole = std::max(whole, ranked_amount(row.ranked->line));
            const auto amounts = amounts_of(row.ranked->line);
            for (const size_t column : {0, 1}) {
                widths[column] = std::max(widths[column], display_width(amounts[column]));
            }
        }
        for (const Row& row : rows) {
            std::string text = figures(row.ranked->line, whole, widths) + row.indent;
            text += label(row, columns_ - std::min(columns_, display_width(text)));
            append_truncated(output_.text(), text, columns_);
            output_.write("\n");
        }
    }

    const Settings& settings_;
    Output& output_;
    LineReport lines_;
    const DfComparison* df_;
    const Glyphs& glyphs_ = std::string_view(nl_langinfo(CODESET)) == "UTF-8" ? unicode : ascii;
    const std::optional<TerminalSize> terminal_ = terminal_size(STDOUT_FILENO);
    const size_t columns_ = columns_for(terminal_);
    const bool under_total_ = settings_.operands.size() != 1 || settings_.total;
    // A script gets the N largest as they are, and under -S a directory does not hold its entries.
    Ranking ranking_{max_rows(0), !settings_.json && !settings_.separate_directories};
};

}  // namespace

std::unique_ptr<Report> make_report(const Settings& settings, Output& output,
                                    const DfComparison* df) {
    if (settings.top) return std::make_unique<TopReport>(settings, output, df);
    return std::make_unique<LineReport>(settings, output);
}

}  // namespace ac::du
