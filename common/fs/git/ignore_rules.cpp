#include "common/fs/git/ignore_rules.h"

#include <algorithm>
#include <clocale>
#include <ranges>

#include "common/fs/glob.h"
#include "common/fs/path.h"

namespace ac::fs {
namespace {

// Where the bracket that opens at START closes, or npos.
size_t end_of_bracket(std::string_view text, size_t start) {
    size_t at = start + 1;
    if (at < text.size() && (text[at] == '!' || text[at] == '^')) at++;
    for (const size_t first = at; at < text.size(); at++) {
        if (text[at] == ']' && at > first) return at;
        if (text[at] == '\\') {
            at++;
        } else if (text.substr(at).starts_with("[:")) {
            const size_t end = text.find(']', at);
            if (end != std::string_view::npos && end > at + 2 && text[end - 1] == ':') at = end;
        }
    }
    return std::string_view::npos;
}

// Empty if it is malformed, and so matches nothing.
std::vector<std::string_view> split_pattern(std::string_view text) {
    std::vector<std::string_view> parts;
    size_t start = 0;
    for (size_t at = 0; at < text.size(); at++) {
        const bool escaped_slash = text.substr(at).starts_with("\\/");
        if (text[at] == '/' || escaped_slash) {
            parts.push_back(text.substr(start, at - start));
            at += escaped_slash ? 1 : 0;
            start = at + 1;
        } else if (text[at] == '\\' || text[at] == '[') {
            at = text[at] == '\\' ? at + 1 : end_of_bracket(text, at);
            if (at >= text.size()) return {};
        }
    }
    parts.push_back(text.substr(start));
    return parts;
}

std::string_view without_trailing_spaces(std::string_view line) {
    size_t end = 0;
    for (size_t at = 0; at < line.size(); at++) {
        if (line[at] == ' ') continue;
        if (line[at] == '\\') at++;
        end = at + 1;
    }
    return line.substr(0, end);
}

}  // namespace

void IgnoreRules::add_file(std::string_view content) {
    if (content.starts_with("\xef\xbb\xbf")) content.remove_prefix(3);
    while (!content.empty()) {
        std::string_view line = content.substr(0, content.find('\n'));
        content.remove_prefix(std::min(line.size() + 1, content.size()));
        if (line.ends_with('\r')) line.remove_suffix(1);
        if (!line.starts_with('#')) add(without_trailing_spaces(line.substr(0, line.find('\0'))));
    }
}

void IgnoreRules::add(std::string_view line) {
    Rule rule = {.is_negated = line.starts_with('!')};
    if (rule.is_negated) line.remove_prefix(1);
    rule.only_directories = line.ends_with('/');
    if (rule.only_directories) line.remove_suffix(1);
    rule.is_anchored = line.find('/') != std::string_view::npos;
    if (line.starts_with('/')) line.remove_prefix(1);
    if (line.empty()) return;

    for (const std::string_view part : split_pattern(line)) {
        Component& component = rule.components.emplace_back(Component{std::string(part)});
        component.is_any_depth = rule.is_anchored && part.size() > 1 &&
                                 part.find_first_not_of('*') == std::string_view::npos;
        if (ignores_case_) continue;
        component.head = std::min(part.find_first_of("*?[\\"), part.size());
        component.tail = part.size() - (part.find_last_of("*?]\\") + 1);
    }
    if (rule.components.empty()) return;
    // At the end it needs a name to stand for.
    if (rule.components.back().is_any_depth) rule.components.push_back({"*"});
    needs_path_ |= rule.is_anchored;
    rules_.push_back(std::move(rule));
}

bool IgnoreRules::matches(const Component& component, std::string_view name) const {
    const std::string_view pattern = component.pattern;
    if (component.head == pattern.size()) return name == pattern;
    if (!name.starts_with(pattern.substr(0, component.head)) ||
        !name.ends_with(pattern.substr(pattern.size() - component.tail))) {
        return false;
    }
    static const auto bytes = newlocale(LC_ALL_MASK, "C", nullptr);
    const auto before = uselocale(bytes);
    const bool matched =
        glob_matches(component.pattern.c_str(), name, ignores_case_ ? FNM_CASEFOLD : 0);
    uselocale(before);
    return matched;
}

// As a glob matches, with names for characters: only the last ** need ever take more.
bool IgnoreRules::matches(const Rule& rule, std::string_view path) const {
    const auto name_at = [&](size_t start) {
        return path.substr(start, path.find('/', start) - start);
    };
    const std::vector<Component>& components = rule.components;
    size_t next = 0;
    size_t after_star = 0;
    size_t star_end = 0;
    for (size_t at = 0; at < path.size();) {
        if (next < components.size() && components[next].is_any_depth) {
            after_star = ++next;
            star_end = at;
        } else if (next < components.size() && matches(components[next], name_at(at))) {
            next++;
            at += name_at(at).size() + 1;
        } else if (after_star > 0) {
            next = after_star;
            at = star_end += name_at(star_end).size() + 1;
        } else {
            return false;
        }
    }
    return next == components.size();
}

std::optional<bool> IgnoreRules::verdict(std::string_view path, bool is_directory) const {
    const std::string_view name = last_component(path);
    for (const Rule& rule : rules_ | std::views::reverse) {
        if ((is_directory || !rule.only_directories) && matches(rule.components.back(), name) &&
            (!rule.is_anchored || matches(rule, path))) {
            return !rule.is_negated;
        }
    }
    return std::nullopt;
}

}  // namespace ac::fs
