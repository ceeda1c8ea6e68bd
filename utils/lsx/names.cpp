#include "utils/lsx/names.h"

#include <unistd.h>

#include <algorithm>
#include <climits>

#include "common/format/character.h"
#include "common/format/width.h"

namespace ac::lsx {
namespace {

constexpr std::string_view link_start = "\033]8;;";
constexpr std::string_view link_end = "\033\\";

// Characters that could be mistaken for a separator or an indicator.
AsciiSet special_characters(const Settings& settings) {
    std::string members = settings.quoting == QuotingStyle::escape ? " " : "";
    if (settings.indicators >= Indicators::file_type) members += "=>@|";
    if (settings.indicators == Indicators::file_type) members += '*';
    return AsciiSet(members);
}

bool aligns_quotes(const Settings& settings) {
    using enum QuotingStyle;
    const QuotingStyle style = settings.quoting;
    return (style == shell || style == shell_escape || style == c_maybe) &&
           (settings.is_long() || (settings.in_columns() && settings.line_width != 0));
}

bool lets_controls_through(QuotingStyle style) {
    using enum QuotingStyle;
    return style == literal || style == shell || style == shell_always;
}

void append_url_escaped(std::string& out, std::string_view text) {
    constexpr AsciiSet unreserved(
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/");
    for (const char c : text) {
        if (unreserved.contains(c)) {
            out += c;
        } else {
            out += '%';
            for (const int shift : {4, 0}) out += "0123456789abcdef"[(c >> shift) & 15];
        }
    }
}

// Keeps the books on escape sequences that WRITE appends.
void add_color(Text& text, const auto& write) {
    const size_t start = text.bytes.size();
    if (!text.first_color) text.first_color = start;
    write(text.bytes);
    text.color_bytes += text.bytes.size() - start;
}

}  // namespace

NameWriter::NameWriter(const Settings& settings)
    : settings_(settings),
      palette_(settings.palette ? &*settings.palette : nullptr),
      special_(special_characters(settings)),
      aligns_(aligns_quotes(settings)),
      replaces_controls_(settings.hide_control_characters &&
                         lets_controls_through(settings.quoting)) {
    char host[HOST_NAME_MAX + 1] = {};
    if (settings.hyperlinks) gethostname(host, sizeof host - 1);
    append_url_escaped(host_, host);
}

NameWriter::Shown NameWriter::show(std::string_view name, AsciiSet special) {
    Shown shown = {name, false};
    if (settings_.quoting != QuotingStyle::literal) {
        quoted_.clear();
        shown.quoted = append_quoted(quoted_, name, settings_.quoting, special);
        shown.bytes = quoted_;
    }
    if (!replaces_controls_ || std::ranges::all_of(shown.bytes, is_printable_ascii)) return shown;

    replaced_.clear();
    for (std::string_view rest = shown.bytes; !rest.empty();) {
        const Character character = first_character(rest);
        replaced_ += character.printable ? rest.substr(0, character.size) : "?";
        rest.remove_prefix(character.size);
    }
    return {replaced_, shown.quoted};
}

bool NameWriter::sticks_out(std::string_view name) {
    return aligns_ && show(name, special_).quoted;
}

size_t NameWriter::width(std::string_view name) {
    const Shown shown = show(name, special_);
    const size_t indent = indent_unquoted_ && !shown.quoted ? 1 : 0;
    return listing_width(shown.bytes).value_or(SIZE_MAX) + indent;
}

char NameWriter::indicator(mode_t mode) const {
    const Indicators style = settings_.indicators;
    if (S_ISDIR(mode) && style >= Indicators::slash) return '/';
    if (style < Indicators::file_type) return '\0';
    switch (mode & S_IFMT) {
        case S_IFLNK: return '@';
        case S_IFIFO: return '|';
        case S_IFSOCK: return '=';
        case S_IFREG:
            return style == Indicators::classify && (mode & executable_bits) != 0 ? '*' : '\0';
        default: return '\0';
    }
}

void NameWriter::append_plain(Text& text, Shown shown, const char* location, Role role) const {
    const bool aligned = indent_unquoted_ && role != Role::heading;
    const bool noted = settings_.dired && role != Role::target;
    std::string& out = text.bytes;

    if (noted) text.name_offsets.push_back(text.dired_size());
    if (location == nullptr) {
        out += shown.bytes;
    } else {
        // Quotes that stick out stay outside the link, so that the underlined parts line up.
        const size_t edge = aligned && shown.quoted ? 1 : 0;
        out.append(shown.bytes.substr(0, edge)).append(link_start).append("file://").append(host_);
        append_url_escaped(out, location);
        out.append(link_end).append(shown.bytes.substr(edge, shown.bytes.size() - 2 * edge));
        out.append(link_start).append(link_end).append(shown.bytes, shown.bytes.size() - edge);
    }
    if (noted) text.name_offsets.push_back(text.dired_size());
}

size_t NameWriter::append_colored(Text& text, const File& file, size_t column, Role role) {
    const Shown shown = show(role == Role::name ? file.name : file.target, special_);
    const bool indented = indent_unquoted_ && !shown.quoted;
    const size_t size = shown.bytes.size() + (indented ? 1 : 0);
    // A target is not indented, but GNU counts it as if it were.
    if (indented && role == Role::name) text.bytes += ' ';
    if (palette_ == nullptr) {
        append_plain(text, shown, file.location, role);
        return size;
    }

    const Palette& palette = *palette_;
    const std::string* codes =
        role == Role::name ? palette.for_name(file) : palette.for_target(file);
    const bool has_normal = palette.has(Paint::normal);
    if (codes != nullptr) {
        add_color(text, [&](std::string& out) {
            if (has_normal) palette.append_start(out, "");
            palette.append_start(out, *codes);
        });
    }
    append_plain(text, shown, file.location, role);
    if (codes != nullptr || has_normal) {
        add_color(text, [&](std::string& out) {
            palette.append_end(out);
            // A name that wraps at the foot of the screen paints the rest of the new line.
            const size_t line = settings_.line_width;
            if (line != 0 && column / line != (column + size - 1) / line) {
                out += palette[Paint::clear_line];
            }
        });
    }
    return size;
}

void NameWriter::begin_entry(Text& text) const {
    if (palette_ == nullptr || !palette_->has(Paint::normal)) return;
    add_color(text, [this](std::string& out) {
        palette_->append_start(out, (*palette_)[Paint::normal]);
    });
}

size_t NameWriter::append_name(Text& text, const File& file, size_t column) {
    return append_colored(text, file, column, Role::name);
}

void NameWriter::append_target(Text& text, const File& file, size_t column) {
    append_colored(text, file, column, Role::target);
}

void NameWriter::append_heading(Text& text, std::string_view path, const char* location) {
    append_plain(text, show(path, AsciiSet(":")), location, Role::heading);
}

}  // namespace ac::lsx
