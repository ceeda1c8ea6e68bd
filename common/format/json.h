// JSON strings from arbitrary bytes. The output is valid UTF-8 whatever the locale, and safe to
// show on a terminal: controls, DEL, U+2028 and U+2029 are escaped.
#pragma once

#include <string>
#include <string_view>

namespace ac {

// Appends "bytes" with its quotes. Each byte that is not part of valid UTF-8 becomes U+FFFD.
// Returns whether there was none.
bool append_json_string(std::string& out, std::string_view bytes);

// The same, but such bytes stay as they are, for a format whose readers expect that.
void append_json_bytes(std::string& out, std::string_view bytes);

// Appends "key":"bytes", and then, if that lost any byte, ,"key_base64":"..." with the exact ones.
// `key` must need no escaping.
void append_json_name(std::string& out, std::string_view key, std::string_view bytes);

}  // namespace ac
