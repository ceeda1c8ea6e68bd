// Turns the files of a listing into text, in any format.
#pragma once

#include "utils/lsx/fields.h"
#include "utils/lsx/json_writer.h"
#include "utils/lsx/names.h"

namespace ac::lsx {

// For one thread.
class Renderer {
  public:
    explicit Renderer(const Settings& settings)
        : settings_(settings), names_(settings), fields_(settings), json_(settings) {}

    Measures measure(Files files);
    size_t name_width(const File& file, const Measures& measures);

    // LOCATION may be null.
    void append_heading(Text& text, std::string_view path, const char* location);
    // Nothing, unless the format has a total.
    void append_total(Text& text, const Measures& measures) const;

    // Whether each file has a line to itself, so that a listing can be rendered in pieces.
    bool has_independent_lines() const;
    // DIRECTORY is empty for operands.
    void append_files(Text& text, Files files, const Measures& measures,
                      std::string_view directory);

  private:
    size_t entry_width(const File& file, const Measures& measures);
    void append_entry(Text& text, const File& file, const Measures& measures, size_t column);
    void append_indicator(Text& text, mode_t mode) const;
    void append_row(Text& text, const File& file, const Measures& measures);
    void append_grid(Text& text, Files files, const Measures& measures);
    void append_flowing(Text& text, Files files, const Measures& measures, char separator);

    const Settings& settings_;
    NameWriter names_;
    FieldWriter fields_;
    JsonWriter json_;
};

}  // namespace ac::lsx
