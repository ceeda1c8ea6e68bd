// File names as they are shown: quoted, coloured, linked, and marked with their type.
#pragma once

#include "utils/lsx/settings.h"
#include "utils/lsx/text.h"

namespace ac::lsx {

// For one thread.
class NameWriter {
  public:
    explicit NameWriter(const Settings& settings);

    // Whether NAME has quotes that the other names of its listing should be indented to match.
    bool sticks_out(std::string_view name);
    void indent_unquoted(bool indent) { indent_unquoted_ = indent; }

    // In columns, without the indicator. A name that has no width counts as SIZE_MAX.
    size_t width(std::string_view name);

    // What follows the name of a file with this mode, or NUL.
    char indicator(mode_t mode) const;

    // Each entry starts with this, for the "no" of LS_COLORS.
    void begin_entry(Text& text) const;
    // COLUMN is where the name is taken to start. Returns its size in bytes, without colours.
    size_t append_name(Text& text, const File& file, size_t column);
    void append_target(Text& text, const File& file, size_t column);
    // The name above a directory's listing. LOCATION may be null.
    void append_heading(Text& text, std::string_view path, const char* location);

  private:
    enum class Role { name, target, heading };
    struct Shown {
        std::string_view bytes;  // good until the next call of show
        bool quoted;
    };

    Shown show(std::string_view name, AsciiSet special);
    void append_plain(Text& text, Shown shown, const char* location, Role role) const;
    size_t append_colored(Text& text, const File& file, size_t column, Role role);

    const Settings& settings_;
    const Palette* palette_;
    AsciiSet special_;
    bool aligns_;
    bool replaces_controls_;
    bool indent_unquoted_ = false;
    std::string host_;  // escaped for a URL
    std::string quoted_;
    std::string replaced_;
};

}  // namespace ac::lsx
