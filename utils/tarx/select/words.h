// The quotes and backslashes that tar reads in names, TAR_OPTIONS and the options in a -T file.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ac::tarx {

// What a backslash makes of LETTER, for those of "abfnrtv" and the backslash itself.
std::optional<char> escaped_character(char letter);

// Replaces those, \? and octal escapes. Any other backslash stays.
std::string unquote(std::string_view text);

// Splits at blanks, minding quotes and backslashes. Nothing if a quote is not closed.
std::optional<std::vector<std::string>> split_words(std::string_view text);

// WORDS as getopt wants them, after the tool's name.
std::vector<char*> as_arguments(std::vector<std::string>& words);

}  // namespace ac::tarx
