#include "common/fs/glob.h"

#include <algorithm>
#include <climits>

#include "common/format/character.h"

namespace ac::fs {
namespace {

// The first character of more than one byte, or nothing.
std::string_view find_multibyte(std::string_view text) {
    text.remove_prefix(std::ranges::find_if_not(text, is_ascii) - text.begin());
    const size_t size = text.empty() ? 0 : first_character(text).size;
    return text.substr(0, size > 1 ? size : 0);
}

}  // namespace

bool is_valid_text(std::string_view text) {
    while (!text.empty()) {
        size_t size = 1;
        if (!is_ascii(text[0])) {
            const Character character = first_character(text);
            if (!character.valid) return false;
            size = character.size;
        }
        text.remove_prefix(size);
    }
    return true;
}

bool glob_matches(const char* pattern, std::string_view text, int flags) {
    char terminated[PATH_MAX];
    if (text.size() >= sizeof terminated) {
        return fnmatch(pattern, std::string(text).c_str(), flags) == 0;
    }
    *std::ranges::copy(text, terminated).out = '\0';
    return fnmatch(pattern, terminated, flags) == 0;
}

bool glob_matches_characters(const std::string& pattern, std::string_view text, int flags) {
    if (!is_valid_text(text)) return false;
    const std::string_view wide = find_multibyte(text);
    if (wide.empty()) return glob_matches(pattern.c_str(), text, flags);
    // When characters do not match, glibc tries again by bytes, so that "??" matches "é". A prefix
    // that matches only as a character defeats the second try.
    return glob_matches(("?/" + pattern).c_str(), std::string(wide).append("/").append(text),
                        flags);
}

bool matches_file_name(const std::string& pattern, std::string_view name) {
    return is_valid_text(pattern) &&
           glob_matches_characters(pattern, name, FNM_PERIOD | FNM_PATHNAME);
}

std::optional<std::string> as_literal(std::string_view pattern) {
    std::string literal;
    for (size_t i = 0; i < pattern.size(); ++i) {
        if (pattern[i] == '*' || pattern[i] == '?' || pattern[i] == '[') return std::nullopt;
        if (pattern[i] == '\\' && i + 1 < pattern.size()) ++i;
        literal += pattern[i];
    }
    return literal;
}

std::vector<std::string_view> pattern_lines(std::string_view content) {
    std::vector<std::string_view> lines;
    while (!content.empty()) {
        std::string_view line = content.substr(0, content.find('\n'));
        content.remove_prefix(std::min(line.size() + 1, content.size()));
        while (!line.empty() && is_space(line.back())) line.remove_suffix(1);
        if (!line.empty()) lines.push_back(line.substr(0, line.find('\0')));
    }
    return lines;
}

}  // namespace ac::fs
