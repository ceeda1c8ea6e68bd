// GNU's quoting styles for file names and other arguments. What is printable follows LC_CTYPE.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace ac {

// In the order in which GNU lists the values of --quoting-style.
enum class QuotingStyle {
    literal,
    shell,
    shell_always,
    shell_escape,
    shell_escape_always,
    c,
    c_maybe,
    escape,
    locale,
    clocale,
};

// A set of ASCII characters.
class AsciiSet {
  public:
    constexpr AsciiSet() = default;
    constexpr explicit AsciiSet(std::string_view members) {
        for (const char c : members) {
            const auto byte = static_cast<unsigned char>(c);
            if (byte < 128) bits_[byte / 64] |= uint64_t{1} << (byte % 64);
        }
    }

    constexpr bool contains(char c) const {
        const auto byte = static_cast<unsigned char>(c);
        return byte < 128 && ((bits_[byte / 64] >> (byte % 64)) & 1) != 0;
    }

  private:
    std::array<uint64_t, 2> bits_{};
};

// Appends `text` in `style`, and returns whether that differs from `text` itself.
//
// A character in `extra` forces quotes in the styles where they are optional, and gets a backslash
// in c, escape, locale and clocale.
bool append_quoted(std::string& out, std::string_view text, QuotingStyle style,
                   AsciiSet extra = {});

std::string quote(std::string_view text, QuotingStyle style, AsciiSet extra = {});

// The three forms in diagnostics.
std::string quote_name(std::string_view name);       // du: cannot access 'x'
std::string quote_if_needed(std::string_view name);  // cat: x: No such file or directory
std::string quote_value(std::string_view value);     // invalid argument ‘x’ for ‘--time’

}  // namespace ac
