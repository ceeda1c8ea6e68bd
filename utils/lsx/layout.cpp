#include "utils/lsx/layout.h"

#include <algorithm>

namespace ac::lsx {
namespace {

constexpr size_t gap = 2;
constexpr size_t narrowest_column = 1 + gap;

size_t divide_up(size_t count, size_t by) { return count / by + (count % by != 0 ? 1 : 0); }

// Widens the columns until they hold every entry, and gives up once the line is full. The sums may
// wrap: GNU's do, for a name that has no width.
bool try_to_fill(Grid& grid, std::span<const size_t> widths, size_t line_width) {
    const size_t count = grid.columns.size();
    size_t line = count * narrowest_column;
    size_t column = 0;
    size_t row = 0;
    for (const size_t width : widths) {
        const size_t needed = width + (column + 1 < count ? gap : 0);
        if (needed > grid.columns[column]) {
            line += needed - grid.columns[column];
            grid.columns[column] = needed;
            if (line >= line_width) return false;
        }
        if (!grid.down) {
            if (++column == count) column = 0;
        } else if (++row == grid.rows) {
            row = 0;
            column++;
        }
    }
    return true;
}

}  // namespace

Grid fit_grid(std::span<const size_t> widths, size_t line_width, bool down) {
    Grid grid = {.down = down};
    for (size_t count = std::min(widths.size(), divide_up(line_width, narrowest_column));;
         count--) {
        grid.rows = divide_up(widths.size(), count);
        grid.columns.assign(count, narrowest_column);
        if (count == 1 || try_to_fill(grid, widths, line_width)) return grid;
    }
}

void append_gap(std::string& out, size_t from, size_t to, size_t tab_size) {
    while (from < to) {
        // A tab that would move one column is written as a space.
        const bool tab = tab_size != 0 && to / tab_size > (from + 1) / tab_size;
        out += tab ? '\t' : ' ';
        from += tab ? tab_size - from % tab_size : 1;
    }
}

}  // namespace ac::lsx
