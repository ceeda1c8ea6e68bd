#include "utils/lsx/renderer.h"

#include <algorithm>

#include "utils/lsx/layout.h"

namespace ac::lsx {
namespace {

constexpr std::string_view dired_indent = "  ";
constexpr std::string_view arrow = " -> ";

}  // namespace

Measures Renderer::measure(Files files) {
    Measures measures = fields_.measure(files);
    measures.any_quotes = std::ranges::any_of(
        files, [this](const File* file) { return names_.sticks_out(file->name); });
    return measures;
}

size_t Renderer::name_width(const File& file, const Measures& measures) {
    names_.indent_unquoted(measures.any_quotes);
    return names_.width(file.name);
}

void Renderer::append_heading(Text& text, std::string_view path, const char* location) {
    if (settings_.dired) text.bytes += dired_indent;
    names_.append_heading(text, path, location);
    text.bytes += ":\n";
}

void Renderer::append_total(Text& text, const Measures& measures) const {
    if (settings_.format == Format::json || (!settings_.is_long() && !settings_.blocks)) return;
    if (settings_.dired) text.bytes += dired_indent;
    append_blocks(text.bytes += "total ", measures.total_blocks, settings_.block_unit);
    text.bytes += settings_.line_end;
}

bool Renderer::has_independent_lines() const {
    return settings_.is_detailed() || settings_.format == Format::single_column;
}

void Renderer::append_files(Text& text, Files files, const Measures& measures,
                            std::string_view directory) {
    if (files.empty()) return;
    names_.indent_unquoted(measures.any_quotes);
    if (settings_.format == Format::commas) return append_flowing(text, files, {}, ',');
    if (settings_.in_columns()) {
        if (settings_.line_width == 0) return append_flowing(text, files, measures, ' ');
        return append_grid(text, files, measures);
    }
    for (size_t at = 0; at < files.size(); at++) {
        prefetch_files([&](size_t ahead) { return files[std::min(at + ahead, files.size() - 1)]; });
        if (settings_.format == Format::json) {
            json_.append(text.bytes, *files[at], directory);
        } else if (settings_.is_long()) {
            append_row(text, *files[at], measures);
        } else {
            append_entry(text, *files[at], measures, 0);
            text.bytes += settings_.line_end;
        }
    }
}

size_t Renderer::entry_width(const File& file, const Measures& measures) {
    const size_t indicator = names_.indicator(file.mode) != '\0' ? 1 : 0;
    return fields_.short_width(file, measures) + names_.width(file.name) + indicator;
}

void Renderer::append_indicator(Text& text, mode_t mode) const {
    if (const char indicator = names_.indicator(mode)) text.bytes += indicator;
}

void Renderer::append_entry(Text& text, const File& file, const Measures& measures, size_t column) {
    names_.begin_entry(text);
    fields_.append_short(text.bytes, file, measures);
    names_.append_name(text, file, column);
    append_indicator(text, file.mode);
}

void Renderer::append_row(Text& text, const File& file, const Measures& measures) {
    names_.begin_entry(text);
    if (settings_.dired) text.bytes += dired_indent;
    const size_t column = fields_.append_long(text.bytes, file, measures);
    const size_t size = names_.append_name(text, file, column);
    if (!S_ISLNK(file.mode)) {
        append_indicator(text, file.mode);
    } else if (file.target != nullptr) {
        text.bytes += arrow;
        names_.append_target(text, file, column + size + arrow.size());
        append_indicator(text, file.target_mode);
    }
    text.bytes += settings_.line_end;
}

void Renderer::append_grid(Text& text, Files files, const Measures& measures) {
    std::vector<size_t> widths;
    widths.reserve(files.size());
    for (const File* file : files) widths.push_back(entry_width(*file, measures));
    const Grid grid = fit_grid(widths, settings_.line_width, settings_.format == Format::vertical);

    for (size_t row = 0; row < grid.rows; row++) {
        size_t start = 0;
        size_t reached = 0;
        for (size_t column = 0; column < grid.columns.size(); column++) {
            const size_t index = grid.entry_at(row, column);
            if (index >= files.size()) break;
            append_gap(text.bytes, reached, start, settings_.tab_size);
            append_entry(text, *files[index], measures, start);
            reached = start + widths[index];
            start += grid.columns[column];
        }
        text.bytes += settings_.line_end;
    }
}

void Renderer::append_flowing(Text& text, Files files, const Measures& measures, char separator) {
    const size_t limit = settings_.line_width;
    size_t column = 0;
    for (const File* const& file : files) {
        const size_t width = limit != 0 ? entry_width(*file, measures) : 0;
        if (&file != files.data()) {
            // The sums wrap as GNU's do, for a name that has no width.
            const bool fits =
                limit == 0 || (column + width + 2 < limit && column <= SIZE_MAX - width - 2);
            text.bytes += separator;
            text.bytes += fits ? ' ' : settings_.line_end;
            column = fits ? column + 2 : 0;
        }
        append_entry(text, *file, measures, column);
        column += width;
    }
    text.bytes += settings_.line_end;
}

}  // namespace ac::lsx
