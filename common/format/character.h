// Splits bytes into the characters of the current locale.
#pragma once

#include <cstddef>
#include <string_view>

namespace ac {

struct Character {
    size_t size = 1;  // in bytes
    wchar_t code = 0;
    bool valid = false;
    bool printable = false;
};

constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
constexpr bool is_printable_ascii(char c) { return c >= ' ' && c <= '~'; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

// The character that non-empty `text` starts with. An invalid sequence gives its first byte, and
// one that the end of the text cuts short gives all that is left.
Character first_character(std::string_view text);

bool locale_is_utf8();

}  // namespace ac
