#include "common/format/glob_set.h"

#include <fnmatch.h>

#include <algorithm>
#include <climits>
#include <cstdlib>

#include "common/format/character.h"

namespace ac {
namespace {

constexpr size_t npos = std::string_view::npos;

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

// The first character of more than one byte, or nothing.
std::string_view find_multibyte(std::string_view text) {
    text.remove_prefix(std::ranges::find_if_not(text, is_ascii) - text.begin());
    const size_t size = text.empty() ? 0 : first_character(text).size;
    return text.substr(0, size > 1 ? size : 0);
}

bool libc_matches(const std::string& pattern, std::string_view name, int flags = 0) {
    // When characters do not match, glibc tries again by bytes, so that "??" matches "é". GNU du
    // does not. A prefix that matches only as a character defeats the second try.
    if (const std::string_view wide = find_multibyte(name); !wide.empty()) {
        const std::string prefixed = std::string(wide).append("/").append(name);
        return fnmatch(std::string("?/").append(pattern).c_str(), prefixed.c_str(), flags) == 0;
    }
    char terminated[PATH_MAX];
    if (name.size() >= sizeof terminated) {
        return fnmatch(pattern.c_str(), std::string(name).c_str(), flags) == 0;
    }
    *std::ranges::copy(name, terminated).out = '\0';
    return fnmatch(pattern.c_str(), terminated, flags) == 0;
}

}  // namespace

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

bool matches_file_name(const std::string& pattern, std::string_view name) {
    return is_valid_text(pattern) && is_valid_text(name) &&
           libc_matches(pattern, name, FNM_PERIOD | FNM_PATHNAME);
}

void GlobSet::add(std::string_view pattern) {
    pattern = pattern.substr(0, pattern.find('\0'));
    if (std::optional<std::string> literal = as_literal(pattern)) {
        max_literal_size_ = std::max(max_literal_size_, literal->size());
        max_slashes_ = std::max<size_t>(max_slashes_, std::ranges::count(*literal, '/'));
        literals_.insert(std::move(*literal));
        return;
    }
    if (!is_valid_text(pattern)) return;
    constexpr std::string_view syntax = "*?[]\\";
    const size_t first = pattern.find_first_of(syntax);
    const size_t last = pattern.find_last_of(syntax);
    // In encodings such as GBK, equal bytes may be the second half of a different character.
    const bool bytes_suffice = MB_CUR_MAX == 1 || locale_is_utf8();
    wildcards_.push_back({std::string(pattern), std::string(pattern.substr(0, first)),
                          std::string(pattern.substr(last + 1)),
                          bytes_suffice && first == last && pattern[first] == '*'});
}

void GlobSet::add_lines(std::string_view content) {
    for (const std::string_view line : pattern_lines(content)) add(line);
}

bool GlobSet::matches(std::string_view path) const {
    if (!literals_.empty() && matches_literal(path)) return true;
    return std::ranges::any_of(wildcards_, [&](const Wildcard& w) { return w.matches(path); });
}

// Works back from the end, so that the usual patterns, which have no slash, cost one look-up.
bool GlobSet::matches_literal(std::string_view path) const {
    std::string_view unseen = path;
    for (size_t slashes = 0; slashes <= max_slashes_; ++slashes) {
        const size_t slash = unseen.rfind('/');
        const std::string_view name = slash == npos ? path : path.substr(slash + 1);
        if (name.size() > max_literal_size_) break;
        if (literals_.contains(name)) return true;
        if (slash == npos) break;
        unseen = path.substr(0, slash);
    }
    return false;
}

bool GlobSet::Wildcard::matches(std::string_view path) const {
    if (!path.ends_with(tail)) return false;
    if (matches_whole(path)) return true;
    // A leading star has already tried every starting point.
    if (pattern[0] == '*' && is_valid_text(path)) return false;
    for (size_t slash = path.find('/'); slash != npos; slash = path.find('/', slash + 1)) {
        // Unlike a literal, a wildcard does not start between two slashes.
        const std::string_view name = path.substr(slash + 1);
        if (!name.starts_with('/') && matches_whole(name)) return true;
    }
    return false;
}

// The caller has checked the tail.
bool GlobSet::Wildcard::matches_whole(std::string_view name) const {
    if (name.size() < head.size() + tail.size() || !name.starts_with(head)) return false;
    return is_valid_text(name) && (ends_decide || libc_matches(pattern, name));
}

}  // namespace ac
