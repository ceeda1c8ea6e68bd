// Where entries go on a line. This knows only how wide each one is.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace ac::lsx {

struct Grid {
    size_t rows = 0;
    std::vector<size_t> columns;  // their widths, with the gap after each
    bool down = true;             // entries run down the columns, not across the rows

    size_t entry_at(size_t row, size_t column) const {
        return down ? column * rows + row : row * columns.size() + column;
    }
};

// The grid with the most columns that is narrower than LINE_WIDTH, or else one column. There must
// be an entry.
Grid fit_grid(std::span<const size_t> widths, size_t line_width, bool down);

// Moves from one column to another with tabs and spaces. A TAB_SIZE of 0 means no tabs.
void append_gap(std::string& out, size_t from, size_t to, size_t tab_size);

}  // namespace ac::lsx
