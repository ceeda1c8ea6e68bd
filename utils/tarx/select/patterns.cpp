#include "utils/tarx/select/patterns.h"

#include <fnmatch.h>

#include <algorithm>
#include <climits>
#include <cwchar>
#include <cwctype>

#include "common/format/character.h"
#include "common/format/glob_set.h"

namespace ac::tarx {
namespace {

std::string lower_case(std::string_view text) {
    std::string lower;
    while (!text.empty()) {
        const Character character = first_character(text);
        char bytes[MB_LEN_MAX];
        mbstate_t state{};
        const size_t size =
            character.valid ? wcrtomb(bytes, static_cast<wchar_t>(towlower(character.code)), &state)
                            : std::string::npos;
        lower += size == std::string::npos ? text.substr(0, character.size)
                                           : std::string_view(bytes, size);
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

void Patterns::add(std::string_view pattern, MatchRules rules) {
    const size_t index = size_++;
    std::optional<std::string> literal =
        rules.wildcards ? as_literal(pattern) : std::string(pattern);
    if (!literal) {
        // A leading star tries every start by itself.
        if (pattern.starts_with('*') && rules.wildcards_match_slash) rules.anchored = true;
        const std::string_view needle = rules.ignore_case ? "" : needle_of(pattern);
        wildcards_.push_back({std::string(pattern), std::string(needle), rules, index});
        return;
    }

    auto group = std::ranges::find_if(literals_, [&](const Literals& one) {
        return one.rules.anchored == rules.anchored && one.rules.recursive == rules.recursive &&
               one.rules.ignore_case == rules.ignore_case;
    });
    if (group == literals_.end()) group = literals_.insert(group, {.rules = rules, .indexes = {}});
    if (rules.ignore_case) literal = lower_case(*literal);
    group->longest = std::max(group->longest, literal->size());
    group->max_slashes = std::max<size_t>(group->max_slashes, std::ranges::count(*literal, '/'));
    group->indexes.try_emplace(std::move(*literal), index);
}

std::optional<size_t> Patterns::find(std::string_view name) const {
    size_t first = std::string::npos;
    for (const Literals& group : literals_) {
        first = std::min(first,
                         group.rules.ignore_case ? group.find(lower_case(name)) : group.find(name));
    }
    for (const Wildcard& wildcard : wildcards_) {
        if (wildcard.index > first) break;
        if (wildcard.matches(name)) return wildcard.index;
    }
    return first == std::string::npos ? std::nullopt : std::optional(first);
}

size_t Patterns::Literals::find(std::string_view name) const {
    size_t first = find_at_start(name);
    if (rules.anchored) return first;
    for (size_t slash = name.find('/'); slash != std::string::npos;
         slash = name.find('/', slash + 1)) {
        first = std::min(first, find_at_start(name.substr(slash + 1)));
    }
    return first;
}

size_t Patterns::Literals::find_at_start(std::string_view name) const {
    size_t first = std::string::npos;
    const auto look_up = [&](std::string_view text) {
        const auto found = indexes.find(text);
        if (found != indexes.end()) first = std::min(first, found->second);
    };
    const std::string_view reach = name.substr(0, longest + 1);
    size_t slashes = 0;
    for (size_t end = reach.find('/'); end != std::string::npos; end = reach.find('/', end + 1)) {
        if (rules.recursive) look_up(name.substr(0, end));
        if (++slashes > max_slashes) return first;
    }
    if (name.size() <= longest) look_up(name);
    return first;
}

bool Patterns::Wildcard::matches(std::string_view name) const {
    if (name.find(needle) == std::string::npos) return false;
    const int flags = (rules.recursive ? FNM_LEADING_DIR : 0) |
                      (rules.ignore_case ? FNM_CASEFOLD : 0) |
                      (rules.wildcards_match_slash ? 0 : FNM_PATHNAME);
    const std::string text(name);
    const auto matches_from = [&](size_t start) {
        return fnmatch(pattern.c_str(), text.c_str() + start, flags) == 0;
    };
    if (matches_from(0)) return true;
    if (rules.anchored) return false;
    for (size_t slash = text.find('/'); slash != std::string::npos;
         slash = text.find('/', slash + 1)) {
        if (text[slash + 1] != '/' && matches_from(slash + 1)) return true;
    }
    return false;
}

}  // namespace ac::tarx
