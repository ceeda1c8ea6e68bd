#include "common/fs/glob_set.h"

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <cwchar>
#include <cwctype>

#include "common/format/character.h"
#include "common/fs/glob.h"

namespace ac::fs {
namespace {

constexpr size_t npos = std::string_view::npos;

std::string lower_case(std::string_view text) {
    std::string lower;
    while (!text.empty()) {
        const Character character = first_character(text);
        char bytes[MB_LEN_MAX];
        mbstate_t state{};
        const size_t size =
            character.valid ? wcrtomb(bytes, static_cast<wchar_t>(towlower(character.code)), &state)
                            : npos;
        lower += size == npos ? text.substr(0, character.size) : std::string_view(bytes, size);
        text.remove_prefix(character.size);
    }
    return lower;
}

// The longest stretch of plain text before any bracket or backslash.
std::string_view needle_of(std::string_view pattern) {
    pattern = pattern.substr(0, pattern.find_first_of("[\\"));
    std::string_view longest;
    while (!pattern.empty()) {
        const std::string_view plain = pattern.substr(0, pattern.find_first_of("*?"));
        if (plain.size() > longest.size()) longest = plain;
        pattern.remove_prefix(std::min(plain.size() + 1, pattern.size()));
    }
    return longest;
}

}  // namespace

void GlobSet::add(std::string_view pattern, MatchRules rules) {
    const size_t index = size_++;
    if (auto literal = rules.wildcards ? as_literal(pattern) : std::string(pattern)) {
        add_literal(std::move(*literal), rules, index);
    } else if (!rules.only_characters || is_valid_text(pattern)) {
        wildcards_.emplace_back(pattern, rules, index);
    }
}

void GlobSet::add(std::string_view pattern) {
    add(pattern.substr(0, pattern.find('\0')),
        {.recursive = false, .wildcards = true, .only_characters = true});
}

void GlobSet::add_lines(std::string_view content) {
    for (const std::string_view line : pattern_lines(content)) add(line);
}

void GlobSet::add_literal(std::string literal, MatchRules rules, size_t index) {
    auto group = std::ranges::find_if(literals_, [&](const Literals& one) {
        return one.rules.anchored == rules.anchored && one.rules.recursive == rules.recursive &&
               one.rules.ignore_case == rules.ignore_case;
    });
    if (group == literals_.end()) group = literals_.insert(group, {.rules = rules, .indexes = {}});
    if (rules.ignore_case) literal = lower_case(literal);
    group->max_size = std::max(group->max_size, literal.size());
    group->max_slashes = std::max<size_t>(group->max_slashes, std::ranges::count(literal, '/'));
    group->indexes.try_emplace(std::move(literal), index);
}

std::optional<size_t> GlobSet::find(std::string_view path) const {
    size_t first = npos;
    for (const Literals& group : literals_) {
        first = std::min(first,
                         group.rules.ignore_case ? group.find(lower_case(path)) : group.find(path));
    }
    for (const Wildcard& wildcard : wildcards_) {
        if (wildcard.index > first) break;
        if (wildcard.matches(path)) return wildcard.index;
    }
    return first == npos ? std::nullopt : std::optional(first);
}

size_t GlobSet::Literals::find(std::string_view path) const {
    if (!rules.recursive) return rules.anchored ? index_of(path) : find_at_end(path);
    size_t first = find_at_start(path);
    if (rules.anchored) return first;
    for (size_t slash = path.find('/'); slash != npos; slash = path.find('/', slash + 1)) {
        first = std::min(first, find_at_start(path.substr(slash + 1)));
    }
    return first;
}

size_t GlobSet::Literals::find_at_start(std::string_view path) const {
    size_t first = npos;
    const std::string_view reach = path.substr(0, max_size + 1);
    size_t slashes = 0;
    for (size_t end = reach.find('/'); end != npos; end = reach.find('/', end + 1)) {
        first = std::min(first, index_of(path.substr(0, end)));
        if (++slashes > max_slashes) return first;
    }
    return std::min(first, index_of(path));
}

// Works back from the end, so that the usual patterns, which have no slash, cost one look-up.
size_t GlobSet::Literals::find_at_end(std::string_view path) const {
    size_t first = npos;
    std::string_view unseen = path;
    for (size_t slashes = 0; slashes <= max_slashes; ++slashes) {
        const size_t slash = unseen.rfind('/');
        first = std::min(first, index_of(path.substr(slash + 1)));
        if (slash == npos) break;
        unseen = path.substr(0, slash);
    }
    return first;
}

size_t GlobSet::Literals::index_of(std::string_view text) const {
    if (text.size() > max_size) return npos;
    const auto found = indexes.find(text);
    return found != indexes.end() ? found->second : npos;
}

GlobSet::Wildcard::Wildcard(std::string_view text, MatchRules its_rules, size_t its_index)
    : pattern(text), rules(its_rules), index(its_index) {
    if (rules.ignore_case) return;
    constexpr std::string_view syntax = "*?[]\\";
    const size_t first = text.find_first_of(syntax);
    const size_t last = text.find_last_of(syntax);
    head = text.substr(0, first);
    if (!rules.recursive) tail = text.substr(last + 1);
    if (tail.empty()) needle = needle_of(text);
    // In encodings such as GBK, equal bytes may be the second half of a different character.
    const bool bytes_suffice = MB_CUR_MAX == 1 || locale_is_utf8();
    ends_decide = bytes_suffice && first == last && text[first] == '*' && !rules.recursive &&
                  rules.wildcards_match_slash;
}

bool GlobSet::Wildcard::matches(std::string_view path) const {
    if (!path.ends_with(tail) || path.find(needle) == npos) return false;
    if (matches_from_start(path)) return true;
    if (rules.anchored) return false;
    // A leading star has already tried every starting point.
    if (pattern[0] == '*' && rules.wildcards_match_slash &&
        (!rules.only_characters || is_valid_text(path))) {
        return false;
    }
    for (size_t slash = path.find('/'); slash != npos; slash = path.find('/', slash + 1)) {
        // Unlike a literal, a wildcard does not start between two slashes.
        const std::string_view rest = path.substr(slash + 1);
        if (!rest.starts_with('/') && matches_from_start(rest)) return true;
    }
    return false;
}

// The caller has checked the tail.
bool GlobSet::Wildcard::matches_from_start(std::string_view path) const {
    if (path.size() < head.size() + tail.size() || !path.starts_with(head)) return false;
    if (ends_decide) return !rules.only_characters || is_valid_text(path);
    const int flags = (rules.recursive ? FNM_LEADING_DIR : 0) |
                      (rules.ignore_case ? FNM_CASEFOLD : 0) |
                      (rules.wildcards_match_slash ? 0 : FNM_PATHNAME);
    return rules.only_characters ? glob_matches_characters(pattern, path, flags)
                                 : glob_matches(pattern.c_str(), path, flags);
}

}  // namespace ac::fs
