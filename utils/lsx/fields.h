// What comes before a file's name: its inode, blocks and context, or the rest of a long row.
#pragma once

#include <array>

#include "utils/lsx/accounts.h"
#include "utils/lsx/settings.h"

namespace ac::lsx {

// What the files of a listing have in common. All zeros pads nothing.
struct Measures {
    enum Field { inode, blocks, links, owner, group, context, size, major, minor, fields };

    std::array<size_t, fields> widths{};
    uint64_t total_blocks = 0;
    bool any_mark = false;
    bool any_quotes = false;  // that stick out

    void widen(Field field, size_t width) { widths[field] = std::max(widths[field], width); }
    void include(const Measures& other);
};

// For one thread.
class FieldWriter {
  public:
    explicit FieldWriter(const Settings& settings);

    // All but any_quotes.
    Measures measure(Files files);

    // Each field is followed by a space.
    void append_short(std::string& out, const File& file, const Measures& measures);
    // The room that GNU sets aside for those. It is one short for a field that no file could fill.
    size_t short_width(const File& file, const Measures& measures);
    // Returns the column that GNU takes the name to start at: it counts from the last field that
    // holds a name.
    size_t append_long(std::string& out, const File& file, const Measures& measures);

  private:
    std::string_view blocks_of(const File& file);
    std::string_view size_of(const File& file);
    void append_inode_and_blocks(std::string& out, const File& file, const Measures& measures);
    void append_size_or_device(std::string& out, const File& file, const Measures& measures);

    const Settings& settings_;
    Accounts users_;
    Accounts groups_;
    std::optional<TimeColumn> times_;
    std::string scratch_;
};

}  // namespace ac::lsx
