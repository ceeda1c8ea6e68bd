// How many terminal columns text takes in the current locale.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace ac {

// The width that GNU ls lays out columns with. In a single-byte locale, unprintable bytes count
// for nothing. In a multibyte one, any unprintable or invalid character leaves the name without a
// width, and ls then computes with SIZE_MAX.
std::optional<size_t> listing_width(std::string_view text);

// A width for any text: an invalid byte takes one column, and an unprintable character none.
size_t display_width(std::string_view text);

// Appends `text`, or if that is wider than `width`, as much of its start as fits with an ellipsis:
// "…" in UTF-8, or else up to three dots. Returns the columns used, which a wide character can
// leave one short.
size_t append_truncated(std::string& out, std::string_view text, size_t width);

}  // namespace ac
