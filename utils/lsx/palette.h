// LS_COLORS: which escape sequence each file gets.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "utils/lsx/file.h"

namespace ac::lsx {

// The two-letter keys of LS_COLORS.
enum class Paint {
    left,
    right,
    end,
    reset,
    clear_line,
    normal,
    file,
    directory,
    link,
    fifo,
    socket,
    block_device,
    character_device,
    door,
    missing,
    orphan,
    executable,
    setuid,
    setgid,
    capability,
    multiple_links,
    sticky,
    other_writable,
    sticky_other_writable,
    count,
};

class Palette {
  public:
    // Starts with the colours that GNU ls has built in.
    Palette();

    // Lays the value of LS_COLORS over those. Returns the warnings to print if it is malformed.
    std::vector<std::string> read(std::string_view colors);

    // Whether PAINT is set to something visible.
    bool has(Paint paint) const;
    bool links_look_like_targets() const { return links_look_like_targets_; }

    // The codes for a file's name, and for the target after its arrow. Null for none.
    const std::string* for_name(const File& file) const;
    const std::string* for_target(const File& file) const;

    std::string_view operator[](Paint paint) const;
    void append_start(std::string& out, std::string_view codes) const;
    void append_end(std::string& out) const;

  private:
    struct Suffix {
        std::string text;
        std::string codes;
        bool match_case = false;
        bool shadowed = false;
    };

    void index_suffixes();
    Paint classify(const File& file, mode_t mode) const;
    const std::string* codes_for(Paint paint, std::string_view name) const;

    std::array<std::optional<std::string>, static_cast<size_t>(Paint::count)> codes_;
    bool links_look_like_targets_ = false;
    std::vector<Suffix> suffixes_;  // the last one defined comes first
    // Indices of the suffixes that a name with this last byte, in lower case, could have.
    std::vector<std::vector<uint32_t>> by_last_byte_;
};

// Whether dircolors knows the terminal type TERM, which may be null, to show colours.
bool shows_color(const char* term);

}  // namespace ac::lsx
