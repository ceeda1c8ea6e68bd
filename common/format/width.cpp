#include "common/format/width.h"

#include <algorithm>
#include <cstdlib>
#include <cwchar>

#include "common/format/character.h"

namespace ac {
namespace {

struct Extent {
    size_t bytes = 0;
    size_t columns = 0;
    bool all_printable = true;
};

// The longest start of `text` that fits in `limit` columns.
Extent measure(std::string_view text, size_t limit = std::string_view::npos) {
    Extent extent;
    while (extent.bytes < text.size()) {
        size_t bytes = 1;
        size_t columns = 1;
        if (!is_printable_ascii(text[extent.bytes])) {
            const Character character = first_character(text.substr(extent.bytes));
            if (character.valid) {
                bytes = character.size;
                const int cells = MB_CUR_MAX == 1 ? 1 : wcwidth(character.code);
                columns = character.printable ? std::max(cells, 0) : 0;
            }
            extent.all_printable &= character.printable;
        }
        if (columns > limit - extent.columns) break;
        extent.bytes += bytes;
        extent.columns += columns;
    }
    return extent;
}

}  // namespace

std::optional<size_t> listing_width(std::string_view text) {
    const Extent extent = measure(text);
    if (!extent.all_printable && MB_CUR_MAX > 1) return std::nullopt;
    return extent.columns;
}

size_t display_width(std::string_view text) { return measure(text).columns; }

size_t append_truncated(std::string& out, std::string_view text, size_t width) {
    if (const Extent whole = measure(text, width); whole.bytes == text.size()) {
        out += text;
        return whole.columns;
    }
    if (width == 0) return 0;
    const bool utf8 = locale_is_utf8();
    const size_t ellipsis_width = utf8 ? 1 : std::min<size_t>(width, 3);
    const Extent kept = measure(text, width - ellipsis_width);
    out += text.substr(0, kept.bytes);
    out += utf8 ? "\xe2\x80\xa6" : std::string_view("...", ellipsis_width);
    return kept.columns + ellipsis_width;
}

}  // namespace ac
